//! What the rules need from a board, however it stores its tiles.

use std::fmt::Debug;
use std::hash::Hash;

use super::cells::Direction;
use super::frame::Frame;

/// A way to store the tiles of a board. Only the two boards of this module implement it.
pub trait Packing: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The name of the puzzle with such boards. It is part of the keys of cached tables.
    const PUZZLE: &str;
    const MOST_CELLS: usize;
    /// Whether a cell takes a whole byte. Only such boards can have heavy tiles.
    const IS_LARGE: bool;

    /// What is worked out once for a frame, to make its moves quick.
    type Slides: Clone + Send + Sync;

    fn slides(frame: &Frame) -> Self::Slides;

    /// The board with these `tiles`, row by row.
    fn pack(tiles: &[u8]) -> Self;

    /// The cell of the blank.
    fn blank(&self) -> u8;

    fn tile_at(&self, cell: u8) -> u8;

    /// The tile that slides when the blank goes in this `direction`.
    fn moved_tile(&self, slides: &Self::Slides, direction: Direction) -> u8;

    /// The board after the blank goes in this `direction`.
    fn after(&self, slides: &Self::Slides, direction: Direction) -> Self;
}
