//! Tiles packed into machine words.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

pub(super) const MOST_CELLS: usize = 25;
/// The most cells of a [large](super::large) board.
pub(super) const LARGEST: usize = 64;
const TILE_BITS: u8 = 5;

/// A move of the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// Written `U`.
    Up,
    /// Written `L`.
    Left,
    /// Written `R`.
    Right,
    /// Written `D`.
    Down,
}

impl Direction {
    pub(super) const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    #[inline(always)]
    pub(super) fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// Arithmetic, as `opposite` reads a table, and a `match` can become a jump that is mispredicted.
    #[inline(always)]
    pub(super) fn undoes(self, other: Self) -> bool {
        self as u8 ^ other as u8 == 3
    }

    /// 0 if it changes the row, and 1 if the column.
    #[inline(always)]
    pub(super) fn axis(self) -> usize {
        usize::from(matches!(self, Self::Left | Self::Right))
    }

    pub(super) fn name(self) -> &'static str {
        ["U", "L", "R", "D"][self as usize]
    }

    /// Rows down and columns right.
    pub(super) fn offset(self) -> (i8, i8) {
        [(-1, 0), (0, -1), (0, 1), (1, 0)][self as usize]
    }
}

/// A position of a [`Tiles`](super::Tiles) puzzle, which makes and unpacks it.
#[derive(Clone, Copy)]
pub struct Board {
    /// Five bits a cell in the first two, which are little-endian, and then the blank's cell.
    words: [u64; 3],
}

/// The blank's move between two given cells, worked out beforehand.
#[derive(Clone, Copy, Default)]
pub(super) struct Slide {
    /// What adding one unit of the moved tile at its new cell and taking it from its old one does.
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

impl Board {
    pub(super) fn pack(tiles: &[u8]) -> Self {
        let bits = tiles.iter().rfold(0, |bits, &tile| bits << TILE_BITS | u128::from(tile));
        Self::from_bits(bits, tiles.iter().take_while(|&&tile| tile != 0).count() as u8)
    }

    #[inline(always)]
    fn from_bits(bits: u128, blank: u8) -> Self {
        Self { words: [(bits as u64).to_le(), ((bits >> 64) as u64).to_le(), blank.into()] }
    }

    #[inline(always)]
    fn bits(&self) -> u128 {
        u128::from(u64::from_le(self.words[1])) << 64 | u128::from(u64::from_le(self.words[0]))
    }

    #[inline(always)]
    pub(super) fn blank(&self) -> u8 {
        self.words[2] as u8
    }

    #[inline(always)]
    pub(super) fn tile_at(&self, cell: u8) -> u8 {
        (self.bits() >> (TILE_BITS * cell)) as u8 % (1 << TILE_BITS)
    }

    #[inline(always)]
    pub(super) fn tile_moved_by(&self, slide: &Slide) -> u8 {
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

/// The blank follows from the tiles.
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
        let cells = (0..MOST_CELLS as u8).take_while(in_use);
        f.debug_list().entries(cells.map(|cell| self.tile_at(cell))).finish()
    }
}

/// A value for each cell or tile. Its length is a power of two, so that no index needs a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PerCell<T, const N: usize = { 1 << TILE_BITS }>([T; N]);

impl<T, const N: usize> PerCell<T, N> {
    #[inline(always)]
    pub(super) fn of(values: [T; N]) -> Self {
        Self(values)
    }

    /// `value` of any index.
    pub(super) fn of_all(value: impl Fn(u8) -> T) -> Self {
        Self(std::array::from_fn(|bits| value(bits as u8)))
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[T; N] {
        &self.0
    }
}

impl<T: Copy, const N: usize> PerCell<T, N> {
    pub(super) fn filled(value: T) -> Self {
        Self([value; _])
    }

    /// `value(cell)` for the first `cells`, and `padding` for the rest.
    pub(super) fn from_fn(cells: usize, padding: T, value: impl Fn(u8) -> T) -> Self {
        let mut all = Self::filled(padding);
        (0..cells as u8).for_each(|cell| all[cell] = value(cell));
        all
    }
}

impl<T, const N: usize> Index<u8> for PerCell<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: u8) -> &T {
        &self.0[usize::from(cell) % N]
    }
}

impl<T, const N: usize> IndexMut<u8> for PerCell<T, N> {
    fn index_mut(&mut self, cell: u8) -> &mut T {
        &mut self.0[usize::from(cell) % N]
    }
}
