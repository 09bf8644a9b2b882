//! The entry for puzzles in `.psvn` rule files.

use super::entry::Entry;
use super::solver::Solver;
use super::strategy::Strategy;
use crate::notation::Options;
use crate::puzzles::psvn::{Databases, Psvn, RuleFile};
use crate::setup::Setup;
use crate::{Error, Result};

/// Heuristics and the entries in each of their tables. They take about a hundredth of a second,
/// half a second and five seconds to build, so that an easy instance never waits long.
const SMALL: (&str, usize) = ("pdb-small", 10_000);
const MEDIUM: (&str, usize) = ("pdb-medium", 700_000);
const LARGE: (&str, usize) = ("pdb", 8_000_000);

pub(super) const ABOUT: &str = "your own puzzle, described in a rule file";
pub(super) const HEURISTICS: [&str; 4] = ["zero", SMALL.0, MEDIUM.0, LARGE.0];

pub(super) fn load(options: &Options) -> Result<Solver> {
    let (Some(path), None, None) = (options.file(), options.size(), options.goal()) else {
        return Err(Error::Invalid("a rule file states its own size and goal".into()));
    };
    let file = RuleFile::open(path)?;
    let name = path.display().to_string();
    // The engines are compiled for each width, so the widths are few.
    match file.variables() {
        ..=16 => open::<16>(&name, file, options),
        17..=32 => open::<32>(&name, file, options),
        33..=64 => open::<64>(&name, file, options),
        _ => open::<256>(&name, file, options),
    }
}

fn open<const WIDTH: usize>(name: &str, file: RuleFile, options: &Options) -> Result<Solver> {
    let large = if file.states_patterns() { usize::MAX } else { LARGE.1 };
    let warnings = file.warnings().to_vec();
    let puzzle = Psvn::<WIDTH>::new(file)?;
    let tables_of = |entries| {
        move |puzzle: &Psvn<WIDTH>, setup: &Setup| Databases::build(puzzle, entries, setup)
    };
    Entry::bare(name, move |_| Ok(puzzle.clone()))
        .heuristic(SMALL.0, tables_of(SMALL.1))
        .heuristic(MEDIUM.0, tables_of(MEDIUM.1))
        .heuristic(LARGE.0, tables_of(large))
        .costly(LARGE.0)
        .reversible()
        .random()
        .symmetric()
        .composable()
        .prefer(|puzzle| {
            Strategy::new().with_engine(if puzzle.is_tree_like() { "ida" } else { "astar" })
        })
        .node_time(Psvn::node_time)
        .open(options)
        .map(|solver| solver.with_warnings(warnings))
}
