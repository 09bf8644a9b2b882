//! Instance files as judges, courses and spreadsheets write them.

mod commands;
mod contests;
mod doubts;
mod forms;
mod goals;
mod slips;

use std::sync::mpsc;

use deepen::catalog::{Catalog, Solver};
use deepen::notation::{Layout, Misread, Options, Reader, Words};

/// All that reading a file gives.
#[derive(Debug, Default, PartialEq)]
struct Reading {
    instances: Vec<String>,
    warnings: Vec<String>,
    error: Option<String>,
}

fn read_with(
    layout: Layout,
    file: &[u8],
    make: impl Fn(&Words) -> Result<String, Misread>,
) -> Reading {
    let (sender, warnings) = mpsc::channel();
    let mut reader = Reader::new(file, "f", layout)
        .on_warning(move |warning| sender.send(warning.to_string()).unwrap());
    let mut reading = Reading::default();
    loop {
        match reader.read(&make) {
            Ok(Some(instance)) => reading.instances.push(instance),
            Ok(None) => return Reading { warnings: warnings.try_iter().collect(), ..reading },
            Err(error) => reading.error = Some(error.to_string()),
        }
    }
}

fn read_words(layout: Layout, file: &str) -> Reading {
    read_with(layout, file.as_bytes(), |words| Ok(words.text().to_owned()))
}

/// A built-in puzzle, as in `tiles` or `tiles 3x4`.
fn open(puzzle: &str) -> Solver {
    let (name, options) = match puzzle.split_once(' ') {
        Some((name, size)) => (name, Options::new().with_size(size)),
        None => (puzzle, Options::new()),
    };
    Catalog::builtin().open(name, &options).unwrap()
}

fn read_by(solver: &Solver, file: &[u8]) -> Reading {
    read_with(solver.layout(), file, |words| Ok(solver.read(words)?.text()))
}

fn read(puzzle: &str, file: &str) -> Reading {
    read_by(&open(puzzle), file.as_bytes())
}

impl Reading {
    /// Asserts these instances, and as many warnings as there are parts, each with its part.
    #[track_caller]
    fn is(&self, instances: &[&str], warnings: &[&str]) {
        assert!(self.instances == instances && self.error.is_none(), "{self:#?}");
        assert_eq!(self.warnings.len(), warnings.len(), "{self:#?}");
        let mut pairs = self.warnings.iter().zip(warnings);
        assert!(pairs.all(|(warning, part)| warning.contains(part)), "{self:#?}");
    }

    /// Asserts an error with each of these parts, after so many instances.
    #[track_caller]
    fn fails(&self, after: usize, parts: &[&str]) {
        let has = |part| self.error.as_ref().is_some_and(|error| error.contains(part));
        assert!(self.instances.len() == after && parts.iter().all(has), "{self:#?}");
    }
}
