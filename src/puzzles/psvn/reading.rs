//! Reads a [`RuleFile`] from a file or a stream.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use itertools::Itertools;

use super::MAX_BYTES;
use super::file::RuleFile;
use super::parser::{Parsed, parse};
use crate::notation::{Options, Warning, read_text_up_to};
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

    /// Reads the file at `path`, and [counts](Options::reserve) the memory of the rules and of their compiled form
    /// against the budget of `options`.
    ///
    /// # Errors
    /// As [`read`](Self::read), and also if the rules do not fit the budget.
    pub fn open_within(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let source = File::open(path).map_err(|error| Error::io(&name, error))?;
        // The text is held with its rules, which take up to twice as much.
        let bytes = 3 * source.metadata().map_or(0, |file| file.len()).min(MAX_BYTES) as usize;
        let what = format!("the rule file {name}");
        let reading = options.reserve(bytes, &what)?;
        let (text, parsed) = read_rules(source, &name)?;
        drop(reading);
        let reservation = Some(options.reserve(compiled_bytes(&parsed), &what)?);
        let mut file = Self::expand(&text, parsed, &name);
        file.reservation = reservation;
        Ok(file)
    }

    /// Reads rules from `source`, which errors call `name`.
    ///
    /// # Errors
    /// [`Error::Input`] if the rules are malformed or past a limit, [`Error::Io`] if `source` fails.
    pub fn read(source: impl Read, name: &str) -> Result<Self> {
        read_rules(source, name).map(|(text, parsed)| Self::expand(&text, parsed, name))
    }

    fn expand(text: &str, parsed: Parsed, name: &str) -> Self {
        let Parsed { domains, statements, goals, patterns, warnings, .. } = parsed;
        let mut file = Self::new(text, domains, statements, goals, patterns);
        file.warnings =
            warnings.into_iter().map(|it| Warning::new(name, it.line, it.cause)).collect();
        file
    }
}

fn read_rules(source: impl Read, name: &str) -> Result<(String, Parsed)> {
    let text = read_text_up_to(MAX_BYTES, source, name, |start| start.contains(['#', ';']))?;
    let parsed = parse(&text).map_err(|it| Error::input(name, it.line, it.cause))?;
    Ok((text, parsed))
}

/// About how much memory the rules take once they are compiled, forwards and backwards.
fn compiled_bytes(parsed: &Parsed) -> usize {
    const BOOKKEEPING: usize = 100;
    let width = parsed.domains.len().next_power_of_two().max(16);
    let rules = parsed.statements.iter().map(|it| &it.rule).chain(&parsed.goals);
    let used = rules.flat_map(|rule| rule.tests().chain(rule.writes())).map(|(at, _)| at).unique();
    let values: usize = used.map(|at| parsed.domains[usize::from(at)].names().len()).sum();
    // Each direction has two rows of terms, two rows of a shuffle, and a bit for each value that it may test.
    let one_way = 4 * parsed.domains.len() + 2 * width + values / 8 + BOOKKEEPING;
    (2 * parsed.moves + parsed.goals.len()) * one_way
}
