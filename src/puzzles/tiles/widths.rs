//! The widths of a timed beam on sliding tiles.

use crate::heuristic::BeamWidths;

/// Width gains most about halfway: the first layers have few good boards, and near the goal the
/// guide is reliable. The values were fitted to random 35-puzzles.
pub(super) const WIDTHS: BeamWidths = BeamWidths { first: 0.2, taper: 0.4 };
