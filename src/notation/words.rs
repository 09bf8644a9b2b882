//! The clean words of one instance, and what a puzzle says when they make no sense.

use std::ops::Range;

use itertools::Itertools;

use super::text::quote;

/// The values of one instance, free of separators, comments and numbering.
///
/// In a [block](super::Layout::block) each line is one word, as it was written.
#[derive(Clone, Debug, Default)]
pub struct Words {
    /// The words, with one byte between neighbours.
    text: String,
    ends: Vec<u32>,
    /// The rectangle that a size above the words announced, if their number does not tell it.
    pub(super) sides: Option<Sides>,
    pub(super) options: Vec<StatedOption>,
}

/// What an [`OptionLine`](super::OptionLine) of the file said.
#[derive(Clone, Debug)]
pub(super) struct StatedOption {
    pub line: u64,
    pub name: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sides {
    pub rows: usize,
    pub columns: usize,
}

impl Sides {
    pub(super) fn cells(self) -> usize {
        self.rows.saturating_mul(self.columns)
    }

    /// Whether the first row may have this `width`. Only that row shows the orientation of a non-square rectangle.
    pub(super) fn can_begin_with(self, width: usize) -> bool {
        width == self.columns || self.rows == self.columns && width == self.cells()
    }
}

impl Words {
    /// The number of words.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no word.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The words with a space between them, or the lines of a block with a newline between them.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The rows and columns stated on a line above a [rectangle](super::Layout::rectangles). It is `None` for a square
    /// whose size follows from the number of words.
    pub fn sides(&self) -> Option<(usize, usize)> {
        self.sides.map(|sides| (sides.rows, sides.columns))
    }

    /// The value that an [option line](super::OptionLine) above the instance gave the option `name`.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.stated(name).map(|option| option.value.as_str())
    }

    pub(super) fn stated(&self, name: &str) -> Option<&StatedOption> {
        self.options.iter().find(|option| option.name == name)
    }

    /// The words, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.range(0..self.len())
    }

    /// The words as whole numbers. A word that is not a whole number, or does not fit `T`, gives a [`Misread`].
    pub fn numbers<T: TryFrom<i128>>(&self) -> impl ExactSizeIterator<Item = Result<T, Misread>> {
        let mut next = 0;
        self.ends.iter().enumerate().map(move |(index, &end)| {
            let start = std::mem::replace(&mut next, end as usize + 1);
            if let &[digit @ b'0'..=b'9'] = &self.text.as_bytes()[start..end as usize]
                && let Ok(number) = T::try_from(i128::from(digit - b'0'))
            {
                return Ok(number);
            }
            self.number(index)
        })
    }

    /// Exactly `N` whole numbers.
    ///
    /// # Errors
    ///
    /// If there are more or fewer words, or a word is not a number that fits `T`.
    pub fn to_array<T, const N: usize>(&self) -> Result<[T; N], Misread>
    where
        T: TryFrom<i128> + Copy + Default,
    {
        if self.len() != N {
            return Err(Misread::new(format!(
                "found {}, expected {N}",
                count(self.len(), "value")
            )));
        }
        let mut array = [T::default(); N];
        if let Some(digits) = self.single_digits::<N>()
            && (0..=9).all(|digit| T::try_from(digit).is_ok())
        {
            return Ok(digits.map(|digit| T::try_from(digit.into()).unwrap_or_default()));
        }
        for (slot, number) in array.iter_mut().zip(self.numbers()) {
            *slot = number?;
        }
        Ok(array)
    }

    /// The `N` words, if each is one digit. The test does not branch on each word.
    #[inline]
    fn single_digits<const N: usize>(&self) -> Option<[u8; N]> {
        let text = Some(self.text.as_bytes()).filter(|text| text.len() + 1 == 2 * N)?;
        let digits: [u8; N] = std::array::from_fn(|word| text[2 * word].wrapping_sub(b'0'));
        (digits.iter().fold(0, |most, &digit| digit.max(most)) <= 9).then_some(digits)
    }

    #[inline(never)]
    fn number<T: TryFrom<i128>>(&self, index: usize) -> Result<T, Misread> {
        let word = self.word(index);
        let misread = |cause| Misread::at(index, format!("found {}, {cause}", quote(word)));
        let number = word.parse().map_err(|_| misread("expected a whole number"))?;
        T::try_from(number).map_err(|_| misread("which is out of range"))
    }

    #[inline]
    pub(super) fn word(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before] as usize + 1);
        &self.text[start..self.ends[index] as usize]
    }

    pub(super) fn range(&self, range: Range<usize>) -> impl ExactSizeIterator<Item = &str> + Clone {
        range.map(|index| self.word(index))
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        self.sides = None;
    }

    pub(super) fn push(&mut self, word: &str) {
        self.push_after(' ', word);
    }

    pub(super) fn push_after(&mut self, separator: char, word: &str) {
        if !self.is_empty() {
            self.text.push(separator);
        }
        self.text.push_str(word);
        self.ends.push(self.text.len() as u32);
    }

    #[inline]
    pub(super) fn extend_last(&mut self, character: char) {
        self.text.push(character);
        if let Some(end) = self.ends.last_mut() {
            *end = self.text.len() as u32;
        }
    }

    pub(super) fn has_repeat(&self) -> bool {
        !self.iter().all_unique()
    }

    pub(super) fn pop(&mut self) {
        self.ends.pop();
        self.text.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    /// Replaces the words with those of `line`, which is single digits with one `separator` between them.
    pub(super) fn set_digits(&mut self, line: &str, separator: u8) {
        self.clear();
        if separator == b' ' {
            self.text.push_str(line);
        } else {
            self.text.extend(line.bytes().map(|it| if it == separator { ' ' } else { it.into() }));
        }
        self.ends.extend((0..line.len().div_ceil(2) as u32).map(|index| 2 * index + 1));
    }
}

/// Why some words are not a valid instance. Say what was found and what was expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Misread {
    pub(super) place: Place,
    pub(super) cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Word(usize),
    Option(&'static str),
}

impl Misread {
    /// A fault of the whole instance, reported at its first line.
    pub fn new(cause: impl Into<String>) -> Self {
        Self::at(0, cause)
    }

    /// A fault of the word with this index, reported at that word's line.
    pub fn at(word: usize, cause: impl Into<String>) -> Self {
        Self { place: Place::Word(word), cause: cause.into() }
    }

    /// A fault of the [option](Words::option) `name`, reported at the line that states it.
    pub fn of_option(name: &'static str, cause: impl Into<String>) -> Self {
        Self { place: Place::Option(name), cause: cause.into() }
    }
}

/// `1 tile`, `2 tiles`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
