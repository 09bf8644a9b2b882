//! What a table will cost, before it is built.

use super::coordinate::PRICE_OF_A_STEP;
use super::perfect::BYTES_A_KEY;

/// Beyond these, a coordinate's maps fall out of the processor's cache, and a look-up waits for memory twice.
const MOST_ROW_PATTERNS: f64 = 4.2e6;
const MOST_COLUMNS: f64 = 2.7e5;

/// The dimensions of a [`ProductTable`](super::ProductTable), for choosing between tables without building them.
///
/// Times are nominal nanoseconds on one core. All numbers are floats, because candidates can be vast.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// The patterns of the first coordinate, which should be the larger one.
    pub row_patterns: f64,
    /// The patterns of the second coordinate.
    pub columns: f64,
    /// The symmetries of the rows, including the identity.
    pub symmetries: usize,
    /// The bits in an entry.
    pub bits: usize,
}

impl Size {
    /// About the memory that the finished table takes.
    pub fn bytes(self) -> f64 {
        let maps = (self.row_patterns + self.columns) * BYTES_A_KEY;
        self.entries() * self.bits as f64 / 8.0 + maps + self.columns * 4.0 * self.symmetries as f64
    }

    /// About the memory that building takes, which is one more bit for each entry.
    pub fn building_bytes(self) -> f64 {
        self.bytes() + self.entries() / 8.0
    }

    /// About the time that building takes, if there are this many `moves` and applying one takes `move_time`.
    pub fn building_time(self, moves: usize, move_time: f64) -> f64 {
        const STEPS_A_KEY: f64 = 4.0;
        let steps = (self.rows() + self.columns) * moves as f64
            + (self.row_patterns + self.columns) * STEPS_A_KEY;
        let step = PRICE_OF_A_STEP.as_nanos() as f64 + move_time;
        steps * step + self.entries() * Self::entry_time(moves)
    }

    /// The time that each entry adds to building, if there are this many `moves`.
    pub fn entry_time(moves: usize) -> f64 {
        5.0 + 0.6 * moves as f64
    }

    /// Whether the coordinates fit the processor's cache, so that a look-up waits for memory only once.
    pub fn is_quick_to_read(self) -> bool {
        self.row_patterns <= MOST_ROW_PATTERNS && self.columns <= MOST_COLUMNS
    }

    /// A pattern that a symmetry fixes has a smaller class, so there are a few more classes than the quotient.
    fn rows(self) -> f64 {
        let rows = self.row_patterns / self.symmetries as f64;
        rows + if self.symmetries > 1 { self.row_patterns.sqrt() } else { 0.0 }
    }

    fn entries(self) -> f64 {
        self.rows() * (self.columns / 64.0).ceil() * 64.0
    }
}
