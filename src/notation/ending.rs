//! What follows the closing `0`, or the last case that a count allows.
//!
//! Text there is ignored, as a contest's sample output should be. An instance would be lost.

use super::cells::Cells;
use super::fault::Fault;
use super::layout::Layout;
use super::titles::{holds_instance, is_mostly_text};
use super::words::count;

pub(super) struct Ending {
    /// What ended the input, and how to have it go on.
    cause: String,
    remedy: &'static str,
    has_text: bool,
}

impl Ending {
    /// The input has ended after all its `cases`, or else at a closing `0`.
    pub fn new(layout: &Layout, cases: Option<u64>) -> Self {
        let (cause, remedy) = match cases.map(|cases| count(cases as usize, &layout.instance_noun))
        {
            Some(cases) => (format!("the {cases} that the count gives"), "raise the count"),
            None => ("the closing 0".into(), "move the 0 to the end"),
        };
        Self { cause, remedy, has_text: false }
    }

    /// Refuses a line that could be an instance, and gives a warning for the first other text.
    pub fn take(&mut self, layout: &Layout, cells: &Cells) -> Result<Option<Fault>, Fault> {
        if cells.words.iter().all(|word| layout.closed_by_zero && word == "0") {
            return Ok(None);
        }
        let goes_on = !self.has_text && !is_mostly_text(layout, cells);
        if goes_on || holds_instance(layout, cells) {
            let Self { cause, remedy, .. } = self;
            let cause = format!("found more values after {cause}: {remedy}, or remove them");
            return Err(Fault { line: cells.line, cause });
        }
        Ok(self.ignore(cells.line))
    }

    /// The warning for the text at `line`, if it is the first.
    pub fn ignore(&mut self, line: u64) -> Option<Fault> {
        let is_first = !std::mem::replace(&mut self.has_text, true);
        is_first.then(|| Fault::new(line, format!("ignored the text after {}", self.cause)))
    }
}
