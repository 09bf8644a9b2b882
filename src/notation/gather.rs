//! Values to instances: where one begins and ends.

use std::sync::Arc;

use itertools::Itertools;

use super::alphabet::Alphabet;
use super::cells::Cells;
use super::digit_runs::{DigitRuns, LOST_ZEROS, Spelling};
use super::fault::Fault;
use super::layout::{Layout, Shape};
use super::lines::{LONGEST, STRAY_BYTE};
use super::numbering::Numbering;
use super::text::is_space;
use super::text::quote;
use super::values::cut;
use super::words::{Sides, Words, count};

/// The part of an instance that stands on one line.
#[derive(Clone, Copy)]
struct Row {
    line: u64,
    width: usize,
    spelling: Spelling,
}

/// Gathers the values of lines until they make an instance.
#[derive(Clone)]
pub(super) struct Gatherer {
    pub layout: Arc<Layout>,
    pub numbering: Numbering,
    /// The values of the last line, and the first one that is in no instance yet.
    values: Words,
    unused: usize,
    /// The instance so far.
    pub words: Words,
    rows: Vec<Row>,
    is_complete: bool,
    /// Whether the `0` that ends the input has come.
    pub is_closed: bool,
    /// The size that the instance began with, in a [prefixed](Layout::prefixed) layout.
    stated_size: usize,
    /// The rectangle that a heading announced, which holds until a line is of another width.
    sides: Option<Sides>,
    has_headings: bool,
    /// The empty cells before the first value of the first line.
    margin: Option<usize>,
    /// The line and column of an empty cell among the instance's values.
    pub gap: Option<(u64, usize)>,
    /// The size of the last instance, until a blank line sets it apart.
    adjoining: Option<usize>,
    /// What the lines of a record have opened and not closed.
    depth: isize,
    runs: DigitRuns,
}

impl Gatherer {
    pub fn new(layout: Arc<Layout>) -> Self {
        Self {
            layout,
            numbering: Numbering::Unsettled,
            values: Words::default(),
            unused: 0,
            words: Words::default(),
            rows: Vec::new(),
            is_complete: false,
            is_closed: false,
            stated_size: 0,
            sides: None,
            has_headings: false,
            margin: None,
            gap: None,
            adjoining: None,
            depth: 0,
            runs: DigitRuns::default(),
        }
    }

    /// Whether any line has held values.
    pub fn has_begun(&self) -> bool {
        self.numbering.is_settled()
    }

    /// Whether the instance is written as one run of values.
    pub fn is_one_word(&self) -> bool {
        matches!(self.rows[..], [only] if only.spelling != Spelling::Separated)
    }

    pub fn is_between_instances(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether [`words`](Self::words) is a whole instance.
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The line of the instance's word with this index.
    pub fn line_of(&self, word: usize) -> u64 {
        let mut end = 0;
        let row = self.rows.iter().find(|row| {
            end += row.width;
            word < end
        });
        row.or(self.rows.first()).map_or(1, |row| row.line)
    }

    /// A heading has come, and may have given the `sides` of what follows.
    pub fn announce(&mut self, sides: Option<Sides>) {
        (self.sides, self.has_headings, self.adjoining) = (sides, true, None);
    }

    /// Drops the complete instance, and takes the next from the same line if there is one.
    #[inline]
    pub fn advance(&mut self) {
        let size = self.words.len();
        (self.adjoining, self.gap) = (Some(size), None);
        self.words.clear();
        self.is_complete = self.unused < self.values.len();
        if self.is_complete {
            self.take_values(size);
        } else {
            self.rows.clear();
        }
    }

    /// Takes `text` if it is one instance of single digits and single separators, as programs write them. Such a line
    /// needs no splitting, and the test does not branch on each byte.
    #[inline]
    #[expect(clippy::needless_bitwise_bool, reason = "lazy operators would branch")]
    pub fn take_if_clean(&mut self, line: u64, text: &str) -> bool {
        let (&[size], Alphabet::Numbers(range)) = (self.layout.counts(), &self.layout.alphabet)
        else {
            return false;
        };
        let (pairs, &[last]) = text.as_bytes().as_chunks() else { return false };
        let lowest = b'0' + (*range.start()).min(10) as u8;
        let highest = b'0' + (*range.end()).min(9) as u8;
        let is_value = |byte| (lowest..=highest).contains(&byte);
        let separator = pairs.first().map_or(b' ', |&[_, separator]| separator);
        self.is_complete = self.rows.is_empty()
            && matches!(separator, b' ' | b',' | b';' | b'\t')
            && self.numbering == Numbering::None
            && pairs.len() + 1 == size
            && pairs.iter().fold(is_value(last), |clean, &[value, after]| {
                clean & is_value(value) & (after == separator)
            });
        if self.is_complete {
            self.words.set_digits(text, separator);
            self.rows.push(Row { line, width: size, spelling: Spelling::Separated });
        }
        self.is_complete
    }

    /// Takes in a line of a [block](Layout::block) or a record.
    pub fn take_block_line(&mut self, line: u64, text: &str) -> Result<(), Fault> {
        if let Some(nesting) = self.layout.nesting {
            let Some(opened) = nesting(text) else { return Ok(()) };
            self.depth = (self.depth + opened).max(0);
            self.is_complete = self.depth == 0;
            return self.push_line(line, text);
        }
        let first = text.chars().find(|&symbol| !is_space(symbol));
        if first.is_some() && first != self.layout.comment_mark {
            // A block may hold a line such as `Title: Cellar`.
            if text.split_once(STRAY_BYTE).is_some_and(|(start, _)| !start.contains(':')) {
                return Err(Fault::stray_byte(line));
            }
            return self.push_line(line, text);
        }
        self.is_complete = !self.words.is_empty();
        Ok(())
    }

    fn push_line(&mut self, line: u64, text: &str) -> Result<(), Fault> {
        if self.words.text().len() + text.len() > LONGEST {
            let end = if self.layout.is_block() { "a blank line" } else { "an end" };
            let cause = format!("found over 16 MiB without {end}, which is the limit");
            return Err(Fault { line: self.line_of(0), cause });
        }
        self.words.push_after('\n', text.trim_start_matches('\u{feff}'));
        self.rows.push(Row { line, width: 1, spelling: Spelling::Separated });
        Ok(())
    }

    /// Takes in one line. Call it only while no instance is complete.
    pub fn take(&mut self, cells: &Cells) -> Result<(), Fault> {
        if cells.is_empty() {
            self.adjoining = self.adjoining.filter(|_| !self.rows.is_empty());
            return Ok(());
        }
        let line = cells.line;
        self.find_values(cells).map_err(|cause| Fault { line, cause })?;
        if self.is_closed && self.values.is_empty() {
            return Ok(());
        }
        self.add_row(cells)
    }

    /// The input has ended.
    pub fn finish(&mut self) -> Result<(), Fault> {
        if self.depth > 0 {
            let cause = format!("the {} that begins here has no end", self.layout.instance_noun);
            return Err(Fault { line: self.line_of(0), cause });
        }
        self.is_complete = !self.rows.is_empty();
        let may_end = self.layout.is_block()
            || self.words.sides.is_none() && self.layout.counts().contains(&self.words.len());
        if self.is_complete && !may_end { Err(self.wrong_count()) } else { Ok(()) }
    }

    /// Turns the line's words into values, and refuses any word that is not a value.
    fn find_values(&mut self, cells: &Cells) -> Result<(), String> {
        let layout = Arc::clone(&self.layout);
        self.unused = 0;
        match &layout.shape {
            _ if !self.rows.is_empty() => cut(&layout, cells, 0, &mut self.values),
            Shape::Prefixed(sizes) => {
                self.numbering = Numbering::None;
                cut(&layout, cells, 1, &mut self.values);
                self.is_closed = layout.is_closing_zero(cells);
                let size =
                    cells.first().parse().ok().filter(|n| self.is_closed || sizes.contains(n));
                self.stated_size = size.ok_or_else(|| {
                    let (found, noun) = (quote(cells.first()), &layout.value_noun);
                    let (least, most) = (sizes.start(), sizes.end());
                    format!("found {found}, expected the number of {noun}s, from {least} to {most}")
                })?;
            }
            _ => self.numbering.first_values(&layout, cells, &mut self.values)?,
        }
        if self.ends_with_closing_zero() {
            self.is_closed = true;
            self.values.pop();
        }
        let is_value = |word| layout.alphabet.contains(word) || layout.is_most_cells(word);
        if let Some(place) = self.values.iter().position(|word| !is_value(word)) {
            let expected = layout.describe_value(self.words.len() + place);
            return Err(format!("found {}, {expected}", quote(self.values.word(place))));
        }
        self.check_empty_cells(cells)
    }

    /// With no count to go by, a missing value would only make the instance smaller.
    fn check_empty_cells(&mut self, cells: &Cells) -> Result<(), String> {
        self.gap = self.gap.or(cells.gap().map(|column| (cells.line, column)));
        if !self.layout.is_any_size() {
            return Ok(());
        }
        let (margin, above) = (cells.margin(), *self.margin.get_or_insert(cells.margin()));
        match self.gap {
            Some((_, column)) => {
                Err(format!("found an empty cell in column {column}, between values"))
            }
            None if margin == above => Ok(()),
            None => {
                let found = count(margin, "empty cell");
                Err(format!("found {found} before the values, and {above} on each line above"))
            }
        }
    }

    fn ends_with_closing_zero(&self) -> bool {
        let Some(last) = self.values.len().checked_sub(1) else { return false };
        let before = self.words.len() + last;
        self.layout.closed_by_zero
            && !self.layout.is_prefixed()
            && self.values.word(last) == "0"
            && (before == 0
                || self.layout.counts().contains(&before)
                || self.several(last).is_some())
    }

    /// The size of each instance, if a line of `width` values is several whole ones.
    fn several(&self, width: usize) -> Option<usize> {
        let &[size] = self.layout.counts() else { return None };
        (self.layout.several_per_line && self.rows.is_empty() && width.is_multiple_of(size))
            .then_some(size)
    }

    fn take_values(&mut self, number: usize) {
        for value in self.values.range(self.unused..self.unused + number) {
            self.words.push(value);
        }
        self.unused += number;
    }

    fn add_row(&mut self, cells: &Cells) -> Result<(), Fault> {
        let width = self.several(self.values.len()).unwrap_or(self.values.len());
        if self.rows.is_empty() {
            self.sides = self.sides.filter(|sides| sides.can_begin_with(width));
            self.words.sides = self.sides;
        } else if !self.has_room_for(width) {
            // This line is no part of the instance, which ends here, whole or not.
            return Err(self.wrong_count());
        }
        self.rows.push(Row { line: cells.line, width, spelling: Spelling::of(cells) });
        self.take_values(width);
        self.is_complete = match self.stated_size() {
            Some(size) if self.words.len() > size => return Err(self.wrong_count()),
            Some(size) => self.words.len() == size,
            None => self.layout.is_any_size() || self.ends_here()?,
        };
        match self.is_complete {
            true if self.layout.rectangles => self.refuse_size_as_value(),
            true if self.layout.may_lose_zeros() => self.refuse_shortened_runs(),
            _ => Ok(()),
        }
    }

    /// A column of numbers is one instance only if its rows are equally wide and no instance in the file is one word.
    fn refuse_shortened_runs(&mut self) -> Result<(), Fault> {
        let is_column =
            self.rows.len() > 1 && self.rows.iter().all(|row| row.spelling == Spelling::Number);
        let is_ragged = is_column && !self.rows.iter().map(|row| row.width).all_equal();
        self.runs.has_columns |= is_column;
        self.runs.has_runs |= self.is_one_word();
        if !(is_ragged || self.runs.has_columns && self.runs.has_runs) {
            return Ok(());
        }
        let (noun, size, value) =
            (&self.layout.instance_noun, self.words.len(), &self.layout.value_noun);
        let place = if is_column { "from here on" } else { "above" };
        let cause = format!(
            "cannot tell whether the short lines {place} are parts of one {noun}, or several that \
             lost {value}s{LOST_ZEROS}: write all {size} {value}s of each on one line"
        );
        Err(Fault { line: self.line_of(0), cause })
    }

    /// A square that lacks one value must not take that value from a line that states its size or the next square's.
    fn refuse_size_as_value(&self) -> Result<(), Fault> {
        let (cells, side) = (self.words.len(), self.words.len().isqrt());
        let (&[first, second, ..], Some(&last)) = (&self.rows[..], self.rows.last()) else {
            return Ok(());
        };
        let is_side = |row: Row, word| row.width == 1 && self.words.word(word).parse() == Ok(side);
        let is_drawn = [side, cells - 1].contains(&second.width);
        let is_above = is_side(first, 0) && (is_drawn || self.has_headings && second.width > 1);
        let is_below = is_side(last, cells - 1) && self.has_headings && first.width > 1;
        if !is_above && !is_below {
            return Ok(());
        }
        let found = count(cells - 1, &self.layout.value_noun);
        let cause = format!("found {found} beside the size `{side}`, expected {cells}");
        Err(Fault { line: first.line, cause })
    }

    fn stated_size(&self) -> Option<usize> {
        let announced = self.words.sides.map(Sides::cells);
        announced.or(self.layout.is_prefixed().then_some(self.stated_size))
    }

    fn has_room_for(&self, width: usize) -> bool {
        let (counts, size) = (self.layout.counts(), self.words.len() + width);
        match self.words.sides {
            Some(sides) => width == sides.columns,
            None if self.layout.is_prefixed() => self.words.is_empty() || size <= self.stated_size,
            // A line that could be a whole permutation is one.
            None => {
                Some(&size) <= counts.last()
                    && !(self.layout.permutation && counts.contains(&width))
            }
        }
    }

    /// Whether the values so far are an instance, and not the first lines of one.
    fn ends_here(&self) -> Result<bool, Fault> {
        let layout = &*self.layout;
        let (counts, size, width) = (layout.counts(), self.words.len(), self.rows[0].width);
        let largest = counts.last().copied().unwrap_or(0);
        let is_square = layout.permutation
            && counts.len() > 1
            && self.rows.len() == width
            && counts.contains(&(width * width));
        if !counts.contains(&size) {
            let may_go_on = size < largest && !is_square && !layout.is_line();
            return if may_go_on { Ok(false) } else { Err(self.wrong_count()) };
        }
        if self.rows.len() == 1 || is_square && size == width * width {
            return Ok(true);
        }
        // The lines say nothing of the size, so the values must.
        if let Some(above) = self.adjoining.filter(|&above| above < size)
            && !layout.is_among_lowest(self.words.word(0), above)
        {
            let noun = &layout.instance_noun;
            let cause = format!(
                "cannot tell whether this line continues the {noun} above or starts a larger one: \
                 write each {noun} on one line, or give --size"
            );
            return Err(Fault { line: self.line_of(0), cause });
        }
        Ok(size == largest || self.words.iter().all(|value| layout.is_among_lowest(value, size)))
    }

    fn wrong_count(&self) -> Fault {
        let (layout, size) = (&*self.layout, self.words.len());
        let [first, last] =
            [self.rows.first(), self.rows.last()].map(|row| row.map_or(1, |it| it.line));
        let lines = if first == last { String::new() } else { format!(" up to line {last}") };
        let found = count(size, &layout.value_noun);
        let too_large = self.words.iter().find(|value| !layout.is_among_lowest(value, size));
        let cause = match (self.stated_size(), too_large) {
            (Some(stated), _) => format!("found {found}{lines}, and the size given is {stated}"),
            (None, Some(value)) if layout.counts().contains(&size) => {
                format!("found {found}{lines}, and {} is too large for so few", quote(value))
            }
            _ => format!("found {found}{lines}, {}", layout.describe_counts()),
        };
        let is_short_run =
            self.rows.iter().all(|row| {
                row.spelling == Spelling::Number && (row.width > 1 || self.runs.has_runs)
            }) && layout.alphabet.contains("0")
                && layout.counts().last().is_some_and(|&most| size < most);
        let cause = cause + if is_short_run { LOST_ZEROS } else { "" };
        let gap = self.gap.filter(|_| !layout.has_gaps);
        let gap = gap.map(|(line, column)| format!("; column {column} of line {line} is empty"));
        Fault { line: first, cause: cause + &gap.unwrap_or_default() }
    }
}
