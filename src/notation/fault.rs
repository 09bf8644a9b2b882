//! What is wrong or doubtful in a file.

use std::fmt;

/// What is wrong with one line of a file. A parser can report this without knowing the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The line, from 1.
    pub line: u64,
    /// What was found and what was expected.
    pub cause: String,
}

impl Fault {
    /// A fault of this `line`.
    pub fn new(line: u64, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }

    pub(crate) fn stray_byte(line: u64) -> Self {
        Self::new(line, "found a byte that is not valid text; save the file as UTF-8")
    }
}

/// A remark on a file, such as a title that was skipped. It displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    file: String,
    line: u64,
    cause: String,
}

impl Warning {
    /// A warning about `line` of `file`.
    pub fn new(file: impl Into<String>, line: u64, cause: impl Into<String>) -> Self {
        Self { file: file.into(), line, cause: cause.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.file, self.line, self.cause)
    }
}
