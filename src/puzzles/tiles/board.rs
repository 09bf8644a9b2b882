//! Tiles packed into machine words.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::cells::{Direction, PerCell};
use super::frame::Frame;
use super::packing::Packing;

const TILE_BITS: u8 = 5;

/// A position of a [`Tiles`](super::Tiles) puzzle, which makes and unpacks it.
#[derive(Clone, Copy)]
pub struct Board {
    /// Five bits a cell in the first two, which are little-endian, and then the blank's cell.
    words: [u64; 3],
}

/// The blank's move between two given cells, worked out beforehand.
#[derive(Clone, Copy, Default)]
pub struct Slide {
    /// Multiplied by the moved tile, this is what the move adds to the board's bits.
    transfer: u128,
    target: u8,
    /// Where the moved tile's bits begin.
    byte: u8,
    bit: u8,
}

impl Slide {
    pub(super) fn new(blank: u8, target: u8) -> Self {
        let unit = |cell: u8| 1_u128 << (TILE_BITS * cell);
        let (byte, bit) = (TILE_BITS * target / 8, TILE_BITS * target % 8);
        Self { transfer: unit(blank).wrapping_sub(unit(target)), target, byte, bit }
    }
}

impl Packing for Board {
    const PUZZLE: &str = "Tiles";
    const MOST_CELLS: usize = 25;
    const IS_LARGE: bool = false;

    /// By the blank's cell, then by direction.
    type Slides = PerCell<[Slide; 4]>;

    fn slides(frame: &Frame) -> Self::Slides {
        let slide = |cell, way| frame.neighbour(cell, way).map(|target| Slide::new(cell, target));
        let slides = |cell| Direction::ALL.map(|way| slide(cell, way).unwrap_or_default());
        PerCell::from_fn(frame.cells(), [Slide::default(); 4], slides)
    }

    fn pack(tiles: &[u8]) -> Self {
        let bits = tiles.iter().rfold(0, |bits, &tile| bits << TILE_BITS | u128::from(tile));
        Self::from_bits(bits, tiles.iter().take_while(|&&tile| tile != 0).count() as u8)
    }

    #[inline(always)]
    fn blank(&self) -> u8 {
        self.words[2] as u8
    }

    #[inline(always)]
    fn tile_at(&self, cell: u8) -> u8 {
        (self.bits() >> (TILE_BITS * cell)) as u8 % (1 << TILE_BITS)
    }

    #[inline(always)]
    fn moved_tile(&self, slides: &Self::Slides, direction: Direction) -> u8 {
        self.tile_moved_by(&slides[self.blank()][direction as usize])
    }

    #[inline(always)]
    fn after(&self, slides: &Self::Slides, direction: Direction) -> Self {
        self.slide(&slides[self.blank()][direction as usize])
    }
}

impl Board {
    #[inline(always)]
    fn from_bits(bits: u128, blank: u8) -> Self {
        Self { words: [(bits as u64).to_le(), ((bits >> 64) as u64).to_le(), blank.into()] }
    }

    #[inline(always)]
    fn bits(&self) -> u128 {
        u128::from(u64::from_le(self.words[1])) << 64 | u128::from(u64::from_le(self.words[0]))
    }

    #[inline(always)]
    fn tile_moved_by(&self, slide: &Slide) -> u8 {
        // Two bytes hold the whole tile, and reading them beats shifting both halves.
        let bytes: &[u8; 24] = bytemuck::must_cast_ref(&self.words);
        let first = usize::from(slide.byte % 16);
        (u32::from(u16::from_le_bytes([bytes[first], bytes[first + 1]])) >> slide.bit) as u8
            % (1 << TILE_BITS)
    }

    #[inline(always)]
    pub(super) fn slide(&self, slide: &Slide) -> Self {
        let change = slide.transfer.wrapping_mul(self.tile_moved_by(slide).into());
        Self::from_bits(self.bits().wrapping_add(change), slide.target)
    }
}

/// The blank's cell need not be compared, because the tiles determine it.
impl PartialEq for Board {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.words[0] == other.words[0] && self.words[1] == other.words[1]
    }
}

impl Eq for Board {}

impl Hash for Board {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits().hash(hasher);
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_use = |cell: &u8| *cell <= self.blank() || self.tile_at(*cell) != 0;
        let cells = (0..Self::MOST_CELLS as u8).take_while(in_use);
        f.debug_list().entries(cells.map(|cell| self.tile_at(cell))).finish()
    }
}
