//! Instances whose digits are run together, which a spreadsheet takes for numbers.
//!
//! It drops their leading zeros. The runs `001` and `011` would then add up to the one instance `111`.

use super::cells::Cells;
use super::text::is_digits;

/// The likely cause of a run of digits that is too short.
pub(super) const LOST_ZEROS: &str = " (a spreadsheet drops leading zeros, unless the cell is text)";

/// How the values on one line are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// As a spreadsheet would write one number.
    Number,
    /// As any other single word.
    Word,
    Separated,
}

impl Spelling {
    pub fn of(cells: &Cells) -> Self {
        let text = cells.words.text();
        match cells.len() {
            1 if is_digits(text) && (text == "0" || !text.starts_with('0')) => Self::Number,
            1 => Self::Word,
            _ => Self::Separated,
        }
    }
}

/// Which ways of writing an instance a file has used so far.
#[derive(Clone, Copy, Default)]
pub(super) struct DigitRuns {
    /// As one word.
    pub has_runs: bool,
    /// As a column of numbers.
    pub has_columns: bool,
}
