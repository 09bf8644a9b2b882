//! One line of text to words, each in its column.

use std::ops::RangeInclusive;

use super::text::{is_failed_formula, is_space, without_full_width};
use super::words::Words;

/// The words of one line, up to its comment.
#[derive(Clone, Default)]
pub(super) struct Cells {
    pub line: u64,
    pub words: Words,
    /// The column of each word, from 0. An empty cell takes up one too.
    columns: Vec<usize>,
    /// Whether commas, semicolons or tabs stand between the words.
    pub is_delimited: bool,
    pub is_first_alone_in_cell: bool,
    /// The spaces before the first word.
    pub indent: usize,
    pub has_comment: bool,
}

impl Cells {
    /// Replaces the contents with the words of `text`. The `signs` occur in values, so they are kept as they are.
    pub fn split(&mut self, line: u64, text: &str, signs: &str) {
        self.words.clear();
        self.columns.clear();
        let text = text.trim_start_matches('\u{feff}');
        (self.line, self.is_delimited, self.has_comment) = (line, false, false);
        self.indent = text.len() - text.trim_start().len();
        let delimiters = delimiters(text);
        let (mut column, mut cell_is_empty, mut is_in_word, mut delimited) =
            (0, true, false, false);
        for (at, written) in text.char_indices() {
            let is_kept = written.is_ascii_alphanumeric() || signs.contains(written);
            let character = if is_kept { written } else { without_full_width(written) };
            if character == '#' && !is_failed_formula(&text[at..]) {
                self.has_comment = true;
                break;
            }
            if !is_kept && is_separator(character) {
                is_in_word = false;
                if delimiters.contains(&character) {
                    column += usize::from(cell_is_empty);
                    (cell_is_empty, delimited) = (true, true);
                }
                continue;
            }
            if !is_in_word {
                if self.len() < 2 {
                    self.is_first_alone_in_cell = cell_is_empty;
                }
                self.words.push("");
                self.columns.push(column);
                (column, cell_is_empty, is_in_word) = (column + 1, false, true);
                self.is_delimited = delimited;
            }
            self.words.extend_last(character);
        }
    }

    /// Writes `3.0` and `3E+00` as `3`, as they come from tables of floating-point numbers. A word with
    /// an exponent must give one value, as a run of digits such as `1.01E+11` has lost its last ones.
    pub fn round_whole_numbers(&mut self, is_value: impl Fn(&str) -> bool) {
        let whole = |word: &str| {
            let has_exponent = word.contains(['e', 'E']);
            let is_decimal =
                word.split_once('.').is_some_and(|(a, b)| !a.is_empty() && !b.is_empty());
            let number = word.parse::<f64>().ok().filter(|number| number.fract() == 0.0)?;
            let digits = format!("{number:.0}");
            let is_exact =
                if has_exponent { number < 100.0 || is_value(&digits) } else { is_decimal };
            is_exact.then_some(digits)
        };
        let is_numeric = |word: &str| word.parse::<f64>().is_ok();
        if self.words.text().contains(['.', 'e', 'E']) && self.words.iter().all(is_numeric) {
            for word in std::mem::take(&mut self.words).iter() {
                self.words.push(whole(word).as_deref().unwrap_or(word));
            }
        }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// # Panics
    /// If there is no word.
    pub fn first(&self) -> &str {
        self.words.word(0)
    }

    /// The empty cells before the first word.
    pub fn margin(&self) -> usize {
        self.columns.first().copied().unwrap_or(0)
    }

    /// The columns up to that of the last word.
    pub fn width(&self) -> usize {
        self.columns.last().map_or(0, |last| last + 1)
    }

    /// The first empty cell between two words, counted from 1.
    pub fn gap(&self) -> Option<usize> {
        let mut pairs = self.columns.array_windows();
        pairs.find(|[left, right]| left + 1 < *right).map(|[left, _]| left + 2)
    }

    /// The word in each column, which is empty for an empty cell.
    pub fn by_column(&self) -> Vec<&str> {
        let mut words = vec![""; self.width()];
        for (word, &column) in self.words.iter().zip(&self.columns) {
            words[column] = word;
        }
        words
    }

    pub fn drop_first(&mut self) {
        self.keep(self.margin() + 2..=usize::MAX);
    }

    /// Keeps only the words in these `columns`, counted from 1.
    pub fn keep(&mut self, columns: RangeInclusive<usize>) {
        let (words, places) = (std::mem::take(&mut self.words), std::mem::take(&mut self.columns));
        for (word, place) in words.iter().zip(places) {
            if columns.contains(&(place + 1)) {
                self.words.push(word);
                self.columns.push(place);
            }
        }
    }
}

/// The words of a line as the reader sees them, with an empty word for each empty cell before the last
/// word. A [filter](super::LineFilter) can rearrange them.
///
/// ```
/// assert_eq!(deepen::notation::split_line("a,,(1 2), # a comment"), ["a", "", "1", "2"]);
/// ```
pub fn split_line(text: &str) -> Vec<String> {
    let mut cells = Cells::default();
    cells.split(0, text, "");
    cells.by_column().into_iter().map(String::from).collect()
}

/// What ends a cell. A tab beside commas, or before the only word, is just white space.
fn delimiters(text: &str) -> &'static [char] {
    let data = text.split('#').next().unwrap_or(text).trim();
    if data.contains('\t') && !data.contains([',', ';', '，', '；']) {
        &['\t']
    } else {
        &[',', ';']
    }
}

fn is_separator(character: char) -> bool {
    is_space(character)
        || matches!(character, ',' | ';' | '、' | '[' | ']' | '(' | ')' | '{' | '}')
        || matches!(character, '"' | '\'' | '`' | '‘' | '’' | '“' | '”' | '„')
}
