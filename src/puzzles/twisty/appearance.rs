//! How a puzzle with stickers looks.

use std::fmt::Debug;

use super::sets::{Piece, Sets};

/// A notation of a definition's own, beside those that every puzzle has. A state is a piece for each slot.
pub(super) trait Appearance: Debug + Send + Sync {
    /// The state in `line`, or `None` if that is not meant to be in this notation. It is
    /// [settled](Self::settle).
    fn read(&self, line: &str, is_fixed: &[bool]) -> Option<Result<Vec<Piece>, String>>;

    /// The same state, with its colours named after the pieces in slots that no move changes.
    fn settle(&self, pieces: Vec<Piece>, is_fixed: &[bool]) -> Vec<Piece>;

    /// Whether the slots that no move changes tell how the puzzle is held.
    fn is_held(&self, is_fixed: &[bool]) -> bool;

    /// The `sets` as patterns and blocks write them.
    fn written_sets(&self, sets: &Sets) -> Sets;

    /// The state of a pattern or a block, in the definition's numbering.
    fn renumbered(&self, written: &[Piece]) -> Vec<Piece>;

    fn write(&self, pieces: &[Piece]) -> String;

    /// A picture, with a terminal's colour codes or without.
    fn draw(&self, pieces: &[Piece], in_colour: bool) -> String;
}
