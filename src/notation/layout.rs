//! How a puzzle's instances are laid out in a file.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::alphabet::{Alphabet, characters};
use super::cells::Cells;
use super::filter::{LineFilter, MakeFilter};
use super::option_line::OptionLine;
use super::words::{Sides, Words};

/// How people write the blank, besides `0`.
const BLANKS: [&str; 11] = ["x", "X", "_", "__", "b", "B", ".", "-1", "−1", "-", "*"];

/// Tells the [`Reader`](super::Reader) where instances begin and end, and what a value is.
///
/// ```
/// use deepen::notation::Layout;
///
/// let sudoku = Layout::values([81]).numbers(0..=9).nouns("digit", "grid");
/// let word_ladder = Layout::line();
/// let maze = Layout::block();
/// let contest = Layout::prefixed(1..=15).numbers(1..=15).counted();
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[expect(clippy::struct_excessive_bools, reason = "the switches are independent")]
pub struct Layout {
    pub(super) shape: Shape,
    pub(super) alphabet: Alphabet,
    /// Whether every value is one character.
    pub(super) is_narrow: bool,
    /// For each place in an instance, what its value may be, if that depends on the place.
    places: Vec<String>,
    has_blank: bool,
    /// Whether instances are rectangles, whose sides a heading may give.
    pub(super) rectangles: bool,
    /// Whether a drawn instance has empty cells.
    pub(super) has_gaps: bool,
    pub(super) is_counted: bool,
    /// Whether the text is a single instance rather than a file.
    pub(super) is_single: bool,
    /// `Some(0)` says that the first line is data, even if it looks like a count or a header.
    pub(super) skipped_lines: Option<u64>,
    pub(crate) option_lines: Vec<OptionLine>,
    /// Whether a [required](OptionLine::required) option line must be there.
    pub(super) requires_options: bool,
    pub(super) columns: Option<RangeInclusive<usize>>,
    pub(super) several_per_line: bool,
    pub(super) closed_by_zero: bool,
    pub(super) numbered: bool,
    pub(super) permutation: bool,
    pub(super) comment_mark: Option<char>,
    /// Present if the blocks are [records](Self::records).
    pub(super) nesting: Option<Nesting>,
    pub(super) filter: Option<MakeFilter>,
    pub(super) value_noun: String,
    pub(super) instance_noun: String,
}

/// How many brackets a line opens, minus those that it closes. `None` means that the line is skipped.
type Nesting = fn(&str) -> Option<isize>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// With any number of values, or exactly this many.
    Line(Option<usize>),
    /// The possible numbers of values, ascending.
    Values(Vec<usize>),
    /// A size in this range, followed by that many values.
    Prefixed(RangeInclusive<usize>),
    Block,
}

impl Layout {
    /// One instance a line, with any number of values.
    pub fn line() -> Self {
        Self::of(Shape::Line(None))
    }

    /// One instance a line, with exactly `count` values.
    pub fn line_of(count: usize) -> Self {
        Self::of(Shape::Line(Some(count)))
    }

    /// An instance has one of the given numbers of values, and may span lines. It ends with the first line that brings
    /// it to such a number. A lone number that fits in no instance is read as a count or a size.
    pub fn values(counts: impl IntoIterator<Item = usize>) -> Self {
        Self::of(Shape::Values(
            counts.into_iter().filter(|&n| n > 0).sorted_unstable().dedup().collect(),
        ))
    }

    /// An instance is a number n in `sizes` and then n values, on one line or several. The puzzle's `read` gets only
    /// the values, but its `write` must include n.
    pub fn prefixed(sizes: RangeInclusive<usize>) -> Self {
        Self::of(Shape::Prefixed(sizes))
    }

    /// An instance is the lines up to a blank one, untouched: `#` starts no comment there.
    pub fn block() -> Self {
        Self::of(Shape::Block)
    }

    /// An instance is a line, untouched, and as many more as it takes to close the brackets that it opens.
    ///
    /// `nesting` gives the number of brackets that a line opens, less those that it closes. It gives `None`
    /// for a line to skip, such as a comment.
    pub fn records(nesting: fn(&str) -> Option<isize>) -> Self {
        Self { nesting: Some(nesting), ..Self::block() }
    }

    fn of(shape: Shape) -> Self {
        Self {
            shape,
            alphabet: Alphabet::Any,
            is_narrow: false,
            places: Vec::new(),
            has_blank: false,
            rectangles: false,
            has_gaps: false,
            is_counted: false,
            is_single: false,
            skipped_lines: None,
            option_lines: Vec::new(),
            requires_options: false,
            columns: None,
            several_per_line: false,
            closed_by_zero: false,
            numbered: false,
            permutation: false,
            comment_mark: None,
            nesting: None,
            filter: None,
            value_noun: "value".into(),
            instance_noun: "instance".into(),
        }
    }

    /// Values are numbers in `range`. Knowing what a value is lets the reader skip titles, cut
    /// digits that are run together, and refuse other words itself.
    pub fn numbers(self, range: RangeInclusive<u64>) -> Self {
        self.with_alphabet(Alphabet::Numbers(range))
    }

    /// Values are these words, in any letter case. The puzzle gets them as they were written.
    pub fn names(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = names.into_iter().map(|name| name.as_ref().to_owned());
        self.with_alphabet(Alphabet::names(names.collect()))
    }

    fn with_alphabet(self, alphabet: Alphabet) -> Self {
        Self { is_narrow: alphabet.is_narrow(), alphabet, ..self }
    }

    /// The [number](Self::numbers) 0 is a blank, which may also be written `x`, `_`, `b`, `.`, `-`,
    /// `*` or `-1`. The puzzle gets `0`.
    pub fn with_blank(self) -> Self {
        Self { has_blank: true, ..self }
    }

    /// An instance of n [numbers](Self::numbers) is a permutation of the n lowest. The reader uses this to distinguish
    /// a small instance from the first lines of a larger one, but the puzzle must still check it. A line with enough
    /// [values](Self::values) for a whole instance is then never read as part of a larger one.
    pub fn permutation(self) -> Self {
        Self { permutation: true, ..self }
    }

    /// A line may hold several whole instances, if all have one number of [values](Self::values).
    pub fn several_per_line(self) -> Self {
        Self { several_per_line: true, ..self }
    }

    /// A `0` between instances and last on its line ends the input, as in programming contests.
    pub fn closed_by_zero(self) -> Self {
        Self { closed_by_zero: true, ..self }
    }

    /// A file begins with the number of its instances, as in programming contests. It is an error if the file holds
    /// more or fewer.
    pub fn counted(self) -> Self {
        Self { is_counted: true, ..self }
    }

    /// A number before a whole instance of [values](Self::values) is read as the instance's label, even if it could be
    /// a value. By default, only a number that cannot be a value, such as `7:`, is a label.
    pub fn numbered(self) -> Self {
        Self { numbered: true, ..self }
    }

    /// In a [block](Self::block), a line that starts with `mark` counts as a blank one.
    pub fn comments(self, mark: char) -> Self {
        Self { comment_mark: Some(mark), ..self }
    }

    /// Passes each line through a filter first. `make` creates a new filter for each file.
    ///
    /// Outside a [block](Self::block), the filter gets no blank lines, and only the
    /// [chosen columns](Self::columns). It alone decides what is a title.
    ///
    /// ```
    /// use deepen::notation::{Layout, LineFilter, Reader};
    ///
    /// struct MazeTitles;
    ///
    /// impl LineFilter for MazeTitles {
    ///     fn line(&mut self, number: u64, text: &str) -> Result<Option<String>, String> {
    ///         Ok((number > 1 || text.starts_with('#')).then(|| text.to_owned()))
    ///     }
    /// }
    ///
    /// let layout = Layout::block().filtered(|| MazeTitles);
    /// let mut reader = Reader::new(&b"An easy maze\n#S.G#"[..], "maze.txt", layout);
    /// assert_eq!(reader.read(|words| Ok(words.text().to_owned()))?.unwrap(), "#S.G#");
    /// # Ok::<(), deepen::Error>(())
    /// ```
    pub fn filtered<F: LineFilter + 'static>(
        self,
        make: impl Fn() -> F + Send + Sync + 'static,
    ) -> Self {
        Self { filter: Some(MakeFilter(Arc::new(move || Box::new(make())))), ..self }
    }

    /// What messages call one value and one instance, such as `tile` and `board`.
    pub fn nouns(self, value: impl Into<String>, instance: impl Into<String>) -> Self {
        Self { value_noun: value.into(), instance_noun: instance.into(), ..self }
    }

    /// Ignores the first `lines` lines of a file. If the next line is a valid instance, it is never taken for a count
    /// or a header. So 0 declares that a file has neither.
    pub fn skip_lines(self, lines: u64) -> Self {
        Self { skipped_lines: Some(lines), ..self }
    }

    /// A file may state this option above its instances.
    pub fn option_line(mut self, line: OptionLine) -> Self {
        self.option_lines.push(line);
        self
    }

    /// Only the words in these `columns` of each line are read. They are counted from 1, and an
    /// empty cell is a column too.
    pub fn columns(self, columns: RangeInclusive<usize>) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// Whether instances are [blocks](Self::block), and so need a blank line between them.
    pub fn is_block(&self) -> bool {
        self.has_whole_lines() && self.nesting.is_none()
    }

    /// Instances are rectangles, so a line such as `3 4` above one may give its [sides](Words::sides).
    pub fn rectangles(self) -> Self {
        Self { rectangles: true, ..self }
    }

    /// Allows empty cells between the values of an instance, as when it is drawn in a spreadsheet.
    pub fn with_gaps(self) -> Self {
        Self { has_gaps: true, ..self }
    }

    /// Describes the value expected at each position of an instance. An error shows the description after "found `x`,
    /// ".
    pub fn describing_places(self, places: Vec<String>) -> Self {
        Self { places, ..self }
    }

    /// The layout of one instance by itself.
    pub(super) fn single(self) -> Self {
        Self { is_single: true, is_counted: false, ..self }
    }
}

/// What the command line does with files.
#[cfg(feature = "cli")]
impl Layout {
    /// The opening lines of a file that holds `instances` instances.
    pub(crate) fn opening(&self, instances: u64) -> String {
        let options = self.option_lines.iter().map(|it| format!("# {}: {}\n", it.name, it.value));
        options.chain(self.is_counted.then(|| format!("{instances}\n"))).collect()
    }

    /// Makes the reader refuse an instance that lacks a [required](OptionLine::required) option.
    pub(crate) fn requiring_options(self) -> Self {
        Self { requires_options: true, ..self }
    }

    /// Appends the text of an instance to a file.
    pub(crate) fn append(&self, instance: &str, file: &mut String) {
        file.extend([instance.trim_end_matches('\n'), if self.is_block() { "\n\n" } else { "\n" }]);
    }
}

/// What the reader asks.
impl Layout {
    pub(super) fn has_whole_lines(&self) -> bool {
        self.shape == Shape::Block
    }

    pub(super) fn is_line(&self) -> bool {
        matches!(self.shape, Shape::Line(_))
    }

    pub(super) fn is_any_size(&self) -> bool {
        self.shape == Shape::Line(None)
    }

    pub(super) fn is_prefixed(&self) -> bool {
        matches!(self.shape, Shape::Prefixed(_))
    }

    pub(super) fn knows_values(&self) -> bool {
        !matches!(self.alphabet, Alphabet::Any)
    }

    /// Whether a lone number can be told from an instance. A contest's format allows no other.
    pub(super) fn may_have_headings(&self) -> bool {
        let is_contest = self.is_counted || self.closed_by_zero || self.several_per_line;
        !is_contest && self.counts().first().is_some_and(|&least| least > 1)
    }

    /// Whether a heading may give `sides` that the number of values alone would not imply.
    pub(super) fn can_announce(&self, sides: Sides) -> bool {
        let (counts, cells) = (self.counts(), sides.cells());
        let fits = if counts.len() > 1 { Some(&cells) <= counts.last() } else { counts == [cells] };
        let is_told = sides.rows == sides.columns && counts.contains(&cells);
        self.rectangles && sides.rows.min(sides.columns) > 1 && fits && !is_told
    }

    /// Whether an instance could pass for a number, and still be short of any number of leading zeros.
    pub(super) fn may_lose_zeros(&self) -> bool {
        matches!(self.shape, Shape::Values(_))
            && self.knows_values()
            && !self.permutation
            && self.alphabet.contains("0")
    }

    pub(super) fn is_closing_zero(&self, cells: &Cells) -> bool {
        self.closed_by_zero && cells.words.text() == "0"
    }

    pub(super) fn is_blank(&self, word: &str) -> bool {
        self.has_blank && BLANKS.contains(&word)
    }

    /// A rectangle's number of cells may stand for its blank. The largest is beyond the alphabet.
    pub(super) fn is_most_cells(&self, word: &str) -> bool {
        self.rectangles && word.parse().ok().as_ref() == self.counts().last()
    }

    /// Whether `word` is like `1x3`: digits run together, and one blank.
    pub(super) fn is_run_with_blank(&self, word: &str) -> bool {
        let others = characters(word).filter(|character| !self.alphabet.contains(character));
        word.len() > 2
            && others.exactly_one().is_ok_and(|it| self.is_blank(it) || self.is_most_cells(it))
    }

    /// Whether `value` is not too large for a [permutation](Self::permutation) of `size`.
    pub(super) fn is_among_lowest(&self, value: &str, size: usize) -> bool {
        match &self.alphabet {
            Alphabet::Numbers(range) if self.permutation => {
                value.parse().is_ok_and(|n: u64| n.saturating_sub(*range.start()) < size as u64)
            }
            _ => true,
        }
    }

    /// Whether no value is too large for a permutation, which may begin at the second number.
    pub(super) fn could_be_permutation(&self, values: &Words) -> bool {
        let all_below = |size| values.iter().all(|value| self.is_among_lowest(value, size));
        let has_lowest = values.iter().any(|value| self.is_among_lowest(value, 1));
        all_below(values.len() + usize::from(!has_lowest))
    }

    pub(super) fn is_permutation(&self, values: &Words) -> bool {
        self.could_be_permutation(values) && !values.has_repeat()
    }

    pub(super) fn counts(&self) -> &[usize] {
        match &self.shape {
            Shape::Values(counts) => counts,
            Shape::Line(count) => count.as_slice(),
            Shape::Prefixed(_) | Shape::Block => &[],
        }
    }

    /// Such as `a board has 9, 16 or 25`.
    pub(super) fn describe_counts(&self) -> String {
        let counts = match self.counts() {
            [] => "none".into(),
            [only] => only.to_string(),
            [first @ .., last] => format!("{} or {last}", first.iter().join(", ")),
        };
        format!("{} has {counts}", with_article(&self.instance_noun))
    }

    /// Such as `a tile is a number from 0 to 24`.
    pub(super) fn describe_values(&self) -> String {
        let (noun, values) = (with_article(&self.value_noun), self.alphabet.describe());
        let blank = if self.has_blank { ", where 0, x or _ is the blank" } else { "" };
        format!("{noun} is {values}{blank}")
    }

    /// Like `describe_values`, for the value at one position in an instance.
    pub(super) fn describe_value(&self, place: usize) -> String {
        self.places.get(place).cloned().unwrap_or_else(|| self.describe_values())
    }
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}
