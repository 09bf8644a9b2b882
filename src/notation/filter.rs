//! A puzzle's own look at each line of a file, before lines are gathered into instances.

use std::fmt;
use std::sync::Arc;

/// Takes from the lines of one file what only the puzzle can tell from an instance, such as a title or
/// the other columns of a table. [`Layout::filtered`](super::Layout::filtered) has an example.
pub trait LineFilter: Send {
    /// What to read in place of the line with this `number`, or `None` to skip it as a title, with a warning.
    ///
    /// # Errors
    /// The cause, if the line is bad. The reader adds the file and the line.
    fn line(&mut self, number: u64, text: &str) -> Result<Option<String>, String>;

    /// Something to tell the user about the last line that was not skipped. It is asked once for each.
    fn warning(&mut self) -> Option<String> {
        None
    }

    /// At the end of the file: the line and the cause, if something was opened there and never closed.
    fn unclosed(&self) -> Option<(u64, String)> {
        None
    }
}

/// Makes a fresh filter for each file.
#[derive(Clone)]
pub(super) struct MakeFilter(pub Arc<dyn Fn() -> Box<dyn LineFilter> + Send + Sync>);

impl fmt::Debug for MakeFilter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("MakeFilter")
    }
}
