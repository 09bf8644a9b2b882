//! The entry for sliding tiles, with its options and its many tables.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;

use super::entry::Entry;
use super::kit::Kit;
use super::menu::unknown;
use super::strategy::Strategy;
use crate::notation::Options;
use crate::puzzles::tiles::{
    Boards, Goal, LinearConflict, Manhattan, Partition, Partitions, Slopes, Tiles,
};
use crate::setup::Setup;
use crate::{Error, Result};

/// Sliding tiles, 4×4 by default, with the heuristics `manhattan`, `linear-conflict` and `pdb`, and
/// `pdb:SIZES`, `pdb-max:SIZES` and `slopes:SIZES` for groups of tiles of such sizes as `7-8`.
pub fn tiles() -> Entry<Tiles, impl Kit<Tiles>> {
    Entry::bare("tiles", tiles_from)
        .about("sliding tiles: the 8-, 15- and 24-puzzle and other rectangles")
        .option("size", "SIZE", "rows and columns, as 3x4")
        .option(
            "goal",
            "GOAL",
            "blank-first, blank-last, snail, or a board such as 1,2,3,8,0,4,7,6,5",
        )
        .heuristic("manhattan", |puzzle, _| Ok(Manhattan::new(puzzle)))
        .heuristic("linear-conflict", |puzzle, _| Ok(LinearConflict::new(puzzle)))
        .heuristic_with_parameter("pdb:SIZES", |puzzle, sizes: &Sizes, setup| {
            Partitions::build(puzzle, &sizes.partitions(puzzle, setup)?[..1], setup)
        })
        .heuristic_with_parameter("pdb-max:SIZES", |puzzle, sizes: &Sizes, setup| {
            Partitions::build(puzzle, &sizes.partitions(puzzle, setup)?, setup)
        })
        .heuristic_with_parameter("slopes:SIZES", |puzzle, sizes: &Sizes, setup| {
            Slopes::build(puzzle, &sizes.partitions(puzzle, setup)?[0], setup)
        })
        .heuristic("pdb", Tiles::pattern_database)
        .for_auto(tables_for_auto)
        // The search that pays for the tables is that with linear conflicts.
        .node_time(|_| Duration::from_nanos(30))
        .explored_as(Boards::new)
        .states(Tiles::states)
        .symmetric()
        .reversible()
        .random()
        .composable()
        .prefer(|_| Strategy::new().with_engine("ida"))
}

/// The sizes of groups of tiles.
enum Sizes {
    Given(Vec<usize>),
    /// The best in the cache, unless `auto` knows those by their sizes.
    Other,
}

impl FromStr for Sizes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "cached" {
            return Ok(Self::Other);
        }
        let sizes: Result<_, _> = text.split('-').map(str::parse).collect();
        sizes.map(Self::Given).map_err(|_| "the sizes of the groups of tiles, as in 7-8")
    }
}

impl Sizes {
    /// At least one.
    fn partitions(&self, puzzle: &Tiles, setup: &Setup) -> Result<Vec<Partition>> {
        if let Self::Given(sizes) = self {
            return Partition::several(puzzle, sizes);
        }
        // Looking through the cache costs more than an easy board.
        setup.afford(Duration::from_millis(2))?;
        let best = setup.cache().and_then(|folder| puzzle.best_cached(folder));
        let other = best.filter(|best| !tables_for_auto(puzzle).contains(&name("pdb", best)));
        let none = || {
            Error::Unsupported(
                "the cache has no better tables than those that `auto` builds".into(),
            )
        };
        Ok(vec![other.ok_or_else(none)?])
    }
}

fn name(kind: &str, partition: &Partition) -> String {
    format!("{kind}:{}", partition.groups().iter().map(Vec::len).join("-"))
}

/// Groups of eight tiles fit in memory up to the 15-puzzle. Slopes pay once boards are as large.
fn tables_for_auto(puzzle: &Tiles) -> Vec<String> {
    let [six, eight] = [6, 8].map(|most| Partition::even(puzzle, most));
    let mut names = vec![name("pdb", &six), "pdb:cached".into()];
    names.extend((puzzle.cells() >= 15).then(|| name("slopes", &six)));
    names.extend((puzzle.cells() <= 16).then(|| name("pdb", &eight)));
    names
}

fn tiles_from(options: &Options) -> Result<Tiles> {
    let (goal, size) = (options.goal().unwrap_or("blank-first"), options.size());
    if let Some(&(_, named)) = Goal::NAMED.iter().find(|(name, _)| *name == goal) {
        let (rows, columns) = size.map_or(Ok((4, 4)), parse_sides)?;
        return Tiles::new(rows, columns, named);
    }
    if !goal.contains(|c: char| c.is_ascii_digit()) {
        let names = Goal::NAMED.map(|(name, _)| name);
        return Err(unknown("goal", goal, names.into_iter().chain(["a board"])));
    }
    let invalid = |cause: &dyn Display| Error::Invalid(format!("--goal {goal:?}: {cause}"));
    let tiles = Tiles::parse_tiles(goal).map_err(|error| match error {
        Error::Input { cause, .. } => invalid(&cause),
        other => other,
    })?;
    let root = tiles.len().isqrt();
    if size.is_none() && root * root != tiles.len() {
        return Err(invalid(&format_args!("{} tiles make no square; give --size", tiles.len())));
    }
    let (rows, columns) = size.map_or(Ok((root, root)), parse_sides)?;
    Tiles::with_goal(rows, columns, &tiles).map_err(|error| invalid(&error))
}

fn parse_sides(size: &str) -> Result<(usize, usize)> {
    let sides = size.split_once(['x', 'X', '×']);
    let sides = sides.and_then(|(rows, columns)| rows.parse().ok().zip(columns.parse().ok()));
    sides.ok_or_else(|| {
        Error::Invalid(format!("found the size {size:?}, expected ROWSxCOLUMNS, as in 3x4"))
    })
}
