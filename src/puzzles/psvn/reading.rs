//! From a file or a stream to a [`RuleFile`].

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::MAX_BYTES;
use super::file::RuleFile;
use super::parser::parse;
use crate::notation::{Warning, read_text_up_to};
use crate::{Error, Result};

impl RuleFile {
    /// Reads the file at `path`.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        Self::read(File::open(path).map_err(|error| Error::io(&name, error))?, &name)
    }

    /// Reads rules from `source`, which errors call `name`.
    ///
    /// # Errors
    /// [`Error::Input`] if the rules are malformed or past a limit, [`Error::Io`] if `source` fails.
    pub fn read(source: impl Read, name: &str) -> Result<Self> {
        let text = read_text_up_to(MAX_BYTES, source, name, |start| start.contains(['#', ';']))?;
        let (mut file, doubts) =
            parse(&text).map_err(|it| Error::input(name, it.line, it.cause))?;
        file.warnings =
            doubts.into_iter().map(|it| Warning::new(name, it.line, it.cause)).collect();
        Ok(file)
    }
}
