//! The directions between cells, and arrays with a value for each cell.

use std::ops::{Index, IndexMut};

/// The most cells of any board.
pub(super) const LARGEST: usize = 64;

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

/// A value for each cell or tile. Its length is a power of two, so that no index needs a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PerCell<T, const N: usize = 32>([T; N]);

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
