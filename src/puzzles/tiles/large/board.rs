//! A board with a byte for each cell.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::puzzles::tiles::cells::{Direction, LARGEST, PerCell};
use crate::puzzles::tiles::frame::Frame;
use crate::puzzles::tiles::packing::Packing;

/// What lies on the cells that a board lacks.
const NO_TILE: u8 = u8::MAX;

/// A position of a [`LargeTiles`](super::LargeTiles) puzzle, which makes and unpacks it.
#[derive(Clone, Copy)]
pub struct Board {
    pub(super) tiles: PerCell<u8, LARGEST>,
    pub(super) blank: u8,
}

impl Packing for Board {
    const PUZZLE: &str = "LargeTiles";
    const MOST_CELLS: usize = LARGEST;
    const IS_LARGE: bool = true;

    /// What each direction adds to the blank's cell.
    type Slides = [i8; 4];

    fn slides(frame: &Frame) -> [i8; 4] {
        Direction::ALL.map(|way| way.offset().0 * frame.columns as i8 + way.offset().1)
    }

    fn pack(tiles: &[u8]) -> Self {
        let blank = tiles.iter().take_while(|&&tile| tile != 0).count() as u8;
        Self {
            tiles: PerCell::from_fn(tiles.len(), NO_TILE, |cell| tiles[usize::from(cell)]),
            blank,
        }
    }

    #[inline(always)]
    fn blank(&self) -> u8 {
        self.blank
    }

    #[inline(always)]
    fn tile_at(&self, cell: u8) -> u8 {
        self.tiles[cell]
    }

    #[inline(always)]
    fn moved_tile(&self, strides: &[i8; 4], direction: Direction) -> u8 {
        self.tiles[self.blank.wrapping_add_signed(strides[direction as usize])]
    }

    #[inline(always)]
    fn after(&self, strides: &[i8; 4], direction: Direction) -> Self {
        // Whole vectors are written, because reading one soon after writing a single byte of it stalls the processor.
        let blank = self.blank.wrapping_add_signed(strides[direction as usize]);
        let (tile, mut tiles) = (self.tiles[blank], *self.tiles.all());
        for on_cell in &mut tiles {
            *on_cell ^= if *on_cell == 0 || *on_cell == tile { tile } else { 0 };
        }
        Self { tiles: PerCell::of(tiles), blank }
    }
}

impl PartialEq for Board {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.blank == other.blank && self.tiles == other.tiles
    }
}

impl Eq for Board {}

impl Hash for Board {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for word in bytemuck::must_cast::<_, [u128; 4]>(*self.tiles.all()) {
            word.hash(hasher);
        }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.tiles.all().iter().take_while(|&&tile| tile != NO_TILE))
            .finish()
    }
}
