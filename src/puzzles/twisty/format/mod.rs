//! Definitions and states in files.

pub(super) mod kpuzzle;
pub(super) mod tws;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::MAX_BYTES;
use super::definition::Definition;
use crate::notation::{Fault, read_text_up_to};
use crate::{Error, Result};

impl Definition {
    /// Reads the file at `path`.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        Self::read(File::open(path).map_err(|error| Error::io(&name, error))?, &name)
    }

    /// Reads a definition from `source`, which errors call `name`: KPuzzle JSON if that ends in `.json`, and
    /// twsearch's `.tws` format if not.
    ///
    /// ```
    /// use deepen::puzzles::twisty::Definition;
    ///
    /// let text = "Set BEADS 3 1\nMove A\nBEADS\n2 2 1\nEnd";
    /// let error = Definition::read(text.as_bytes(), "beads.tws").unwrap_err();
    /// assert_eq!(error.to_string(), "beads.tws:4: found the slot 2 of BEADS twice in one move");
    /// ```
    ///
    /// # Errors
    /// [`Error::Input`] if it is malformed or past a limit, [`Error::Io`] if `source` fails.
    pub fn read(source: impl Read, name: &str) -> Result<Self> {
        let (text, path) = (read_text_up_to(MAX_BYTES, source, name, is_remark)?, Path::new(name));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut definition = Self { file: Some(name.into()), ..Self::new(&stem) };
        let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let read = if is_json { kpuzzle::read_definition } else { tws::read_definition };
        let ending = read(&text, &mut definition).and_then(|()| match definition.moves.len() {
            0 => Err(Fault::new(text.lines().count().max(1) as u64, "the file defines no move")),
            _ => Ok(()),
        });
        ending.map_err(|fault| definition.error(fault)).map(|()| definition)
    }
}

/// Whether a comment or the puzzle's name has begun in this start of a line.
fn is_remark(start: &str) -> bool {
    start.contains('#') || start.trim_start().starts_with("Name") || start.contains("\"name\"")
}
