//! What a user may say about a puzzle besides its name.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::limits::{Memory, Reservation};
use crate::{Error, Result};

/// The options and the rule file that a puzzle is opened with. Their meaning is the puzzle's.
///
/// Each option is a flag of the command line: one that the puzzle's entry
/// [declares](crate::catalog::Entry::option).
///
/// ```
/// let options = deepen::notation::Options::new().with_size("3x4").with("colours", "5");
/// assert_eq!((options.size(), options.goal()), (Some("3x4"), None));
/// assert_eq!(options.parse("colours")?, Some(5));
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    values: BTreeMap<String, String>,
    file: Option<PathBuf>,
    /// `None` stands for the default budget.
    memory: Option<Memory>,
}

/// Options are equal if they ask for the same puzzle, whatever their memory budgets are.
impl PartialEq for Options {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values && self.file == other.file
    }
}

impl Eq for Options {}

impl Options {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the option `name`, which is a flag without its dashes.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.values.insert(name.into(), value.into());
        self
    }

    /// Sets the size, such as `4x4` or `12`.
    #[must_use]
    pub fn with_size(self, size: impl Into<String>) -> Self {
        self.with("size", size)
    }

    /// Sets the name of the goal, such as `blank-last`.
    #[must_use]
    pub fn with_goal(self, goal: impl Into<String>) -> Self {
        self.with("goal", goal)
    }

    /// Sets the file that defines the puzzle.
    #[must_use]
    pub fn with_file(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    /// Sets the budget that [`reserve`](Self::reserve) draws on. Give the searches a clone of the same
    /// one, as the command line does with `--memory-limit`. It is no part of an experiment's identity.
    #[must_use]
    pub fn with_memory(self, memory: Memory) -> Self {
        Self { memory: Some(memory), ..self }
    }

    /// The memory budget: the one that was set, or else the default.
    pub fn memory(&self) -> Memory {
        self.memory.clone().unwrap_or_default()
    }

    /// Reserves `bytes` from the memory budget, for a puzzle that is itself large. Call it before you allocate them.
    /// `what` names the allocation in the error message.
    ///
    /// The bytes count until the reservation is dropped. Keep it in the puzzle, or give it to
    /// [`Solver::with_reservation`](crate::catalog::Solver::with_reservation).
    ///
    /// ```
    /// use deepen::limits::Memory;
    /// use deepen::notation::Options;
    ///
    /// let memory = Memory::new(64 << 20);
    /// let options = Options::new().with_memory(memory.clone());
    /// let maze = options.reserve(24 << 20, "the maze")?;
    /// assert_eq!(memory.available(), 40 << 20);
    /// assert!(options.reserve(50 << 20, "a second maze").is_err());
    /// drop(maze);
    /// assert_eq!(memory.available(), 64 << 20);
    /// # Ok::<(), deepen::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the budget has too little left. The message says how large it must be.
    pub fn reserve(&self, bytes: usize, what: &str) -> Result<Reservation> {
        const MIB: usize = 1 << 20;
        let memory = self.memory();
        memory.reserve(bytes).map_err(|_| {
            let needed = bytes.saturating_add(memory.limit() - memory.available()).div_ceil(MIB);
            Error::Unsupported(format!(
                "{what} needs {needed} MiB of memory, but the limit is {} MiB; \
                 give a --memory-limit above {needed}M, with room for the search",
                memory.limit() / MIB
            ))
        })
    }

    /// The option `name`, if it was given.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// The option `name` as a `T`, such as a number, if it was given.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the value cannot be parsed as a `T`.
    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        let invalid = |value, why| Error::Invalid(format!("found --{name} {value:?}: {why}"));
        self.get(name).map(|value| value.parse().map_err(|why| invalid(value, why))).transpose()
    }

    /// The name and value of each option given, in order of name.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The size, if one was given.
    pub fn size(&self) -> Option<&str> {
        self.get("size")
    }

    /// The size as a whole number, if one is given.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it is something else.
    pub fn parse_size(&self) -> Result<Option<usize>> {
        let invalid = |size| Error::Invalid(format!("found the size {size:?}, expected a number"));
        self.size().map(|size| size.parse().map_err(|_| invalid(size))).transpose()
    }

    /// The name of the goal, if one was given.
    pub fn goal(&self) -> Option<&str> {
        self.get("goal")
    }

    /// The file that defines the puzzle, if it has one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}
