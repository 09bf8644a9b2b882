//! How a puzzle with stickers looks.

use std::fmt::Debug;

use super::sets::{Piece, Sets};

/// An extra notation that belongs to one definition, such as the cube's facelets. A state is a piece for each slot.
pub(super) trait Appearance: Debug + Send + Sync {
    /// The state in `line`, or `None` if that is not meant to be in this notation. It is
    /// [normalised](Self::normalise).
    fn read(&self, line: &str, is_fixed: &[bool]) -> Option<Result<Vec<Piece>, String>>;

    /// The same state, with its colours named after the pieces in slots that no move changes.
    fn normalise(&self, pieces: Vec<Piece>, is_fixed: &[bool]) -> Vec<Piece>;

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
