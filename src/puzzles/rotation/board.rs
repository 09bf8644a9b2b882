//! The board and what a pull does to it.

use std::fmt;

use crate::{Error, Result};

/// Cells are numbered row by row.
///
/// ```text
///           A     B
///           0     1
///           2     3
/// H   4  5  6  7  8  9 10   C
///          11    12
/// G  13 14 15 16 17 18 19   D
///          20    21
///          22    23
///           F     E
/// ```
pub(super) const CELLS: usize = 24;

/// The cells of the lines A to H. A pull gives each cell the next one's symbol, and the last cell
/// the first one's.
pub(super) const LINES: [[u32; 7]; 8] = [
    [0, 2, 6, 11, 15, 20, 22],
    [1, 3, 8, 12, 17, 21, 23],
    [10, 9, 8, 7, 6, 5, 4],
    [19, 18, 17, 16, 15, 14, 13],
    [23, 21, 17, 12, 8, 3, 1],
    [22, 20, 15, 11, 6, 2, 0],
    [13, 14, 15, 16, 17, 18, 19],
    [4, 5, 6, 7, 8, 9, 10],
];

pub(super) const CENTRE: Places = places(&[6, 7, 8, 11, 12, 15, 16, 17]);
const ALL: Places = (1 << CELLS) - 1;

/// A set of cells, one bit each.
pub(super) type Places = u32;

pub(super) const fn places(cells: &[u32]) -> Places {
    match cells {
        [] => 0,
        [first, rest @ ..] => 1 << *first | places(rest),
    }
}

/// A move: one line of seven is pulled towards its letter, and the end cell wraps round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Pull {
    /// The left column, up.
    A,
    /// The right column, up.
    B,
    /// The upper row, to the right.
    C,
    /// The lower row, to the right.
    D,
    /// The right column, down.
    E,
    /// The left column, down.
    F,
    /// The lower row, to the left.
    G,
    /// The upper row, to the left.
    H,
}

impl Pull {
    pub(super) const ALL: [Self; 8] =
        [Self::A, Self::B, Self::C, Self::D, Self::E, Self::F, Self::G, Self::H];

    pub(super) const fn inverse(self) -> Self {
        [Self::F, Self::E, Self::H, Self::G, Self::B, Self::A, Self::D, Self::C][self as usize]
    }

    pub(super) const fn cells(self) -> Places {
        places(&LINES[self as usize])
    }

    pub(super) fn letter(self) -> char {
        char::from(b'A' + self as u8)
    }

    /// Pulls two sets of places at once, one in each half of `bits`.
    #[inline(always)]
    pub(super) fn shift(self, bits: u64) -> u64 {
        let Shifts { kept, groups } = &SHIFTS[self as usize];
        groups.iter().fold(bits & kept, |out, &(cells, by)| out | (bits & cells).rotate_right(by))
    }
}

/// A pull as operations on bits: the cells that travel the same distance move together.
#[derive(Clone, Copy)]
struct Shifts {
    kept: u64,
    /// Sets of cells, each with the number of bits by which it rotates.
    groups: [(u64, u32); 4],
}

const SHIFTS: [Shifts; 8] = {
    const BOTH_HALVES: u64 = 1 << 32 | 1;
    let mut all = [Shifts { kept: u64::MAX, groups: [(0, 0); 4] }; 8];
    let mut step = 0;
    while step < 8 * 7 {
        let (shifts, line) = (&mut all[step / 7], &LINES[step / 7]);
        let (to, from) = (line[step % 7], line[(step + 1) % 7]);
        let by = (64 + from - to) % 64;
        let mut group = 0;
        while shifts.groups[group].0 != 0 && shifts.groups[group].1 != by {
            group += 1;
        }
        shifts.groups[group] = (shifts.groups[group].0 | BOTH_HALVES << from, by);
        shifts.kept &= !(BOTH_HALVES << from);
        step += 1;
    }
    all
};

/// The symbols on the 24 cells, in one word: the places of the 1s and the places of the 2s.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board(u64);

impl Board {
    /// The board with these symbols, row by row.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a symbol is not 1, 2 or 3.
    #[inline]
    pub fn new(symbols: [u8; 24]) -> Result<Self> {
        let farthest = symbols.iter().fold(0, |most, symbol| symbol.wrapping_sub(1).max(most));
        if farthest > 2 {
            let symbol = farthest.wrapping_add(1);
            return Err(Error::Invalid(format!("found the symbol {symbol}, expected 1, 2 or 3")));
        }
        Ok(Self::from_valid(symbols))
    }

    #[inline]
    pub(super) fn from_valid(symbols: [u8; CELLS]) -> Self {
        // A multiplication gathers the lowest bit of each of eight bytes.
        let gather =
            |bytes: u64| (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        Self(symbols.as_chunks().0.iter().rfold(0, |bits, &eight| {
            let (low, high) = (u64::from_le_bytes(eight), u64::from_le_bytes(eight) >> 1);
            bits << 8 | gather(low & !high) | gather(high & !low) << 32
        }))
    }

    /// The symbols, row by row.
    pub fn symbols(self) -> [u8; 24] {
        std::array::from_fn(|cell| self.symbol_at(cell as u32))
    }

    pub(super) fn symbol_at(self, cell: u32) -> u8 {
        let [ones, twos, _] = self.places().map(|places| (places >> cell & 1) as u8);
        3 - 2 * ones - twos
    }

    /// Where the 1s, 2s and 3s are.
    #[inline(always)]
    pub(super) fn places(self) -> [Places; 3] {
        let (ones, twos) = (self.0 as Places, (self.0 >> 32) as Places);
        [ones, twos, ALL ^ ones ^ twos]
    }

    #[inline(always)]
    pub(super) fn pull(self, pull: Pull) -> Self {
        Self(pull.shift(self.0))
    }

    /// How many cells of the centre do not hold its most common symbol.
    #[inline(always)]
    pub(super) fn centre_shortfall(self) -> u8 {
        let [ones, twos, _] = self.places().map(count_in_centre);
        8 - ones.max(twos).max(8 - ones - twos)
    }
}

/// This uses a table, since the default build cannot assume an instruction that counts bits.
#[inline(always)]
fn count_in_centre(places: Places) -> u8 {
    const FIRST: u32 = CENTRE.trailing_zeros();
    static COUNTS: [u8; (CENTRE >> FIRST) as usize + 1] = {
        let mut counts = [0; _];
        let mut bits = 0;
        while bits < counts.len() {
            counts[bits] = bits.count_ones() as u8;
            bits += 1;
        }
        counts
    };
    COUNTS[((places & CENTRE) >> FIRST) as usize]
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Board").field(&self.symbols()).finish()
    }
}
