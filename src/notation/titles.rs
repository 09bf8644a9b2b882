//! Titles and headers: the lines of text above the first instance.

use super::alphabet::is_digits;
use super::cells::Cells;
use super::fault::Fault;
use super::header::{announces_index, is_out_of_order, numbers_the_columns};
use super::layout::Layout;

/// More lines than this above the first instance are no title, but the wrong file.
const MOST_TITLES: usize = 50;

/// The titles skipped so far.
#[derive(Default)]
pub(super) struct Titles {
    count: usize,
    /// The line and text of the first.
    first: Option<(u64, String)>,
    /// The last, which may be a header.
    last: Option<Cells>,
}

impl Titles {
    /// Skips the line of `cells`, whose `text` is quoted, and gives the warning.
    pub fn skip(&mut self, layout: &Layout, cells: Cells, text: String) -> Result<Fault, Fault> {
        let (line, cause) = (cells.line, format!("skipped {text} as a title"));
        self.last = Some(cells);
        self.first.get_or_insert((line, text));
        self.count += 1;
        if self.count > MOST_TITLES {
            self.refuse_if_any(layout)?;
        }
        Ok(Fault { line, cause })
    }

    /// Takes the last title for the header of `row`, and says whether it tells of an index.
    pub fn end_above(&mut self, layout: &Layout, row: &Cells, warnings: &mut Vec<Fault>) -> bool {
        let Some(header) = self.last.take() else { return false };
        let has_index = layout.columns.is_none() && announces_index(layout, &header, row);
        let mut warn =
            |cause: &str| warnings.push(Fault { line: header.line, cause: cause.into() });
        if is_out_of_order(&header) {
            warn("the header names its columns out of order, but they are read from left to right");
        }
        if has_index && layout.is_any_size() {
            warn("by this header, the first column is an index; give --columns 1- to keep it");
        }
        has_index
    }

    /// There is no instance, which is an error if there were titles.
    pub fn refuse_if_any(&self, layout: &Layout) -> Result<(), Fault> {
        let Some((line, title)) = &self.first else { return Ok(()) };
        let (noun, expected) = (&layout.instance_noun, layout.describe_values());
        let expected =
            if layout.has_whole_lines() { String::new() } else { format!("; {expected}") };
        Err(Fault { line: *line, cause: format!("found {title} and no {noun} below it{expected}") })
    }
}

/// Whether under half of the words are values. A line of numbers is a bad instance and no title,
/// unless it numbers the columns.
pub(super) fn is_title(layout: &Layout, cells: &Cells) -> bool {
    let (alphabet, words) = (&layout.alphabet, cells.words.iter());
    let is_data = |word: &&str| {
        alphabet.contains(word) || alphabet.is_run(word) || layout.closed_by_zero && *word == "0"
    };
    let is_mostly_text = 2 * words.clone().filter(is_data).count() < cells.len();
    if numbers_the_columns(cells) {
        return is_mostly_text || !is_number(cells.first()) && !is_data(&cells.first());
    }
    is_mostly_text && !words.clone().all(is_number) && !layout.is_run_with_blank(cells.words.text())
}

/// Such as `12`, `-1`, `0.5` or `7:`.
fn is_number(word: &str) -> bool {
    let unsigned = word.trim_start_matches(['-', '+']).trim_end_matches(['.', ':']);
    unsigned.splitn(2, '.').all(is_digits)
}
