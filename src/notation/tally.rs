//! Counting a file's instances, to see whether the numbers above them were understood rightly.

use super::cells::Cells;
use super::fault::Fault;
use super::header::numbers_the_columns;
use super::layout::Layout;
use super::text::quote;
use super::words::{Words, count};

#[derive(Default)]
pub(super) struct Tally {
    /// The instances so far.
    pub done: u64,
    /// The numbers of the headings above the instance being read, each with its line.
    headings: Vec<(u64, u64)>,
    begins_with_heading: bool,
    /// Whether the file has a header of names, so that its first row of numbers is data.
    pub is_below_header: bool,
    /// The last heading that was no size.
    count: Option<Count>,
    /// The first line, if it was read as an instance but may be something else.
    suspect: Option<Cells>,
    /// The line and the size of the next instance that has over one value.
    below_suspect: Option<(u64, u64)>,
}

struct Count {
    line: u64,
    stated: u64,
    /// The instances above it.
    above: u64,
}

impl Tally {
    pub fn add_heading(&mut self, layout: &Layout, line: u64, numbers: &[u64]) {
        self.begins_with_heading |= self.done == 0;
        if matches!((numbers, layout.counts()), ([rows, columns], &[cells]) if rows * columns == cells as u64)
        {
            return;
        }
        self.headings.extend(numbers.iter().map(|&number| (line, number)));
    }

    /// Notes the first line that is taken for values.
    pub fn begin(&mut self, layout: &Layout, cells: &Cells) {
        let may_be_count = layout.is_any_size() && cells.len() <= 2 && layout.knows_values();
        let may_be_header = cells.is_delimited && numbers_the_columns(cells);
        if layout.skipped_lines.is_none()
            && !self.is_below_header
            && (may_be_count || may_be_header)
        {
            self.suspect = Some(cells.clone());
        }
    }

    /// Whether [`check`](Self::check) has anything to do.
    #[inline]
    pub fn has_questions(&self) -> bool {
        !self.headings.is_empty() || self.suspect.is_some() && self.below_suspect.is_none()
    }

    /// Tests the lines above the next instance, which has these `words` and begins at `line`.
    pub fn check(&mut self, layout: &Layout, words: &Words, line: u64) -> Result<(), Fault> {
        self.explain_headings(layout, words)?;
        if self.done == 0 || words.len() == 1 || self.below_suspect.is_some() {
            return Ok(());
        }
        self.below_suspect = Some((line, words.len() as u64));
        self.check_suspect(layout, None)
    }

    /// The input has ended.
    pub fn finish(&mut self, layout: &Layout) -> Result<(), Fault> {
        self.end_count(layout)?;
        self.check_suspect(layout, self.done.checked_sub(1))
    }

    /// A heading that is not the instance's size must be a count, or else the instance's own number.
    fn explain_headings(&mut self, layout: &Layout, words: &Words) -> Result<(), Fault> {
        let size = words.len() as u64;
        let is_size = |number: u64| {
            let is_side = |side: usize| side as u64 == number;
            number == size
                || layout.rectangles && (number.checked_pow(2) == Some(size) || number == size - 1)
                || words.sides.is_some_and(|sides| is_side(sides.rows) || is_side(sides.columns))
        };
        for (line, stated) in std::mem::take(&mut self.headings) {
            // Boards of several sizes may follow each other, and only some need their size said.
            let is_expected = self.begins_with_heading || layout.rectangles && is_size(stated);
            if !is_expected {
                let counts = layout.describe_counts();
                let cause = format!(
                    "found only `{stated}`, and {counts}; it is no count, as the file does not begin with one"
                );
                return Err(Fault { line, cause });
            }
            if !is_size(stated) {
                self.end_count(layout)?;
                self.count = Some(Count { line, stated, above: self.done });
            }
        }
        Ok(())
    }

    fn end_count(&mut self, layout: &Layout) -> Result<(), Fault> {
        let Some(Count { line, stated, above }) = self.count.take() else { return Ok(()) };
        let found = self.done - above;
        // Instances may be numbered from 0 or 1, where a number that is also a size goes unnoticed.
        let is_own_number = (stated == above || stated == above + 1) && found <= 3 && self.done > 1;
        if found == stated || is_own_number {
            return Ok(());
        }
        let found = count(found as usize, &layout.instance_noun);
        let cause =
            format!("found the count `{stated}`, and {found} below it; mend or remove this line");
        Err(Fault { line, cause })
    }

    /// Asked as soon as a size can be compared, and again at the end with the instances `below` the first.
    fn check_suspect(&self, layout: &Layout, below: Option<u64>) -> Result<(), Fault> {
        let (Some(cells), Some((next_line, size))) = (&self.suspect, self.below_suspect) else {
            return Ok(());
        };
        let numbers: Option<Vec<u64>> = cells.words.iter().map(|word| word.parse().ok()).collect();
        let (what, last_line) = match numbers.unwrap_or_default()[..] {
            // Instances that grow from one value on are common, and so are long runs of digits.
            [lone] if Some(lone) == below || (lone, size) != (1, 2) && lone < 100 => (
                "a count or a size",
                if self.done > 1 && below.is_none() { next_line - 1 } else { cells.line },
            ),
            [one, other]
                if size > 2
                    && [(Some(one), other), (Some(other), one)].contains(&(below, size)) =>
            {
                ("a count and a size", cells.line)
            }
            [_, _, _, ..] => ("a header", cells.line),
            _ => return Ok(()),
        };
        let (line, text, noun) = (cells.line, quote(cells.words.text()), &layout.instance_noun);
        let cause = format!(
            "cannot tell whether {text} is {what} or the first {noun}: \
             give --skip-lines {last_line} to leave it out, or --skip-lines {} to keep it",
            line - 1
        );
        Err(Fault { line, cause })
    }
}
