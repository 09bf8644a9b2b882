//! How a beam that has a deadline spreads its width over its layers.

/// The width of each layer of a beam, relative to the others. A heuristic states it with
/// [`Heuristic::beam_widths`](super::Heuristic::beam_widths).
///
/// Under a time limit, the last beam of [`Anytime`](crate::engine::Anytime) shares the time left
/// among its layers in these proportions. Width pays most in the layers where the guide is least reliable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BeamWidths {
    /// The width of the first layer, from 0.01 to 1. It rises linearly to 1 at the goal.
    pub first: f64,
    /// The share of the layers before the goal, from 0 to 1, over which the width then falls to almost nothing.
    pub taper: f64,
}

impl BeamWidths {
    /// All layers are equally wide.
    pub const EVEN: Self = Self { first: 1.0, taper: 0.0 };

    /// These widths, or `other` if these are even. A combination follows the first part that states any.
    pub(super) fn or(self, other: Self) -> Self {
        if self == Self::EVEN { other } else { self }
    }
}
