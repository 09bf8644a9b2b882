//! The entries of the built-in puzzles. Extend one to try a heuristic or engine of your own.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;

use super::entry::Entry;
use super::kit::Kit;
use super::menu::unknown;
use super::strategy::Strategy;
use crate::heuristic::BuiltinHeuristic;
use crate::notation::Options;
use crate::puzzles::hanoi::Hanoi;
use crate::puzzles::pancake::{Gap, Pancake, Stacks};
use crate::puzzles::rotation::{Placements, Rotation};
use crate::puzzles::tiles::{
    Boards, Goal, LinearConflict, Manhattan, Partition, Partitions, Slopes, Tiles,
};
use crate::setup::Setup;
use crate::{Error, Result};

/// The Rotation Game, with the heuristics `centre`, `pdb-small` and `pdb`.
///
/// Exploring it counts the placements of one symbol.
pub fn rotation() -> Entry<Rotation, impl Kit<Rotation>> {
    Entry::bare("rotation", |_| Ok(Rotation::new()))
        .about("The Rotation Game: eight equal symbols in the centre of a #")
        .without_options()
        .heuristic("centre", |_, _| Ok(BuiltinHeuristic))
        .alias("center", "centre")
        .heuristic("pdb-small", Rotation::partial_database)
        .heuristic("pdb", Rotation::pattern_database)
        .explored_as(|_| Placements::new(8))
        .reversible()
        .random()
        .composable()
        .prefer(|_| Strategy::new().with_engine("ida").with_pruning("builtin"))
}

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
        .heuristic_with_parameter("pdb:SIZES", |puzzle, Sizes(sizes), setup| {
            Partitions::build(puzzle, &[Partition::of_sizes(puzzle, sizes)?], setup)
        })
        .heuristic_with_parameter("pdb-max:SIZES", |puzzle, Sizes(sizes), setup| {
            Partitions::build(puzzle, &Partition::several(puzzle, sizes)?, setup)
        })
        .heuristic_with_parameter("slopes:SIZES", |puzzle, Sizes(sizes), setup| {
            Slopes::build(puzzle, &Partition::of_sizes(puzzle, sizes)?, setup)
        })
        .heuristic("pdb", Tiles::pattern_database)
        .for_auto(tile_tables)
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
struct Sizes(Vec<usize>);

impl FromStr for Sizes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sizes: Result<_, _> = text.split('-').map(str::parse).collect();
        sizes.map(Self).map_err(|_| "the sizes of the groups of tiles, as in 7-8")
    }
}

/// Groups of eight tiles fit in memory up to the 15-puzzle. Slopes pay once boards are as large.
fn tile_tables(puzzle: &Tiles) -> Vec<String> {
    let name = |kind: &str, most: usize| {
        format!("{kind}:{}", Partition::even(puzzle, most).groups().iter().map(Vec::len).join("-"))
    };
    match puzzle.cells() {
        ..15 => vec![name("pdb", 6), name("pdb", 8)],
        15 | 16 => vec![name("pdb", 6), name("slopes", 6), name("pdb", 8)],
        _ => vec![name("pdb", 6), name("slopes", 6)],
    }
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

/// Pancake sorting, 10 pancakes by default, with the heuristics `pdb` and `gap`.
pub fn pancake() -> Entry<Pancake, impl Kit<Pancake>> {
    Entry::bare("pancake", |options: &Options| Pancake::new(options.parse_size()?.unwrap_or(10)))
        .about("pancake sorting: order a stack by flipping its top")
        .option("size", "SIZE", "the number of pancakes")
        .heuristic("pdb", Pancake::pattern_database)
        .heuristic("gap", |_, _| Ok(Gap))
        .explored_as(|&puzzle| Stacks::new(puzzle))
        .states(|puzzle| puzzle.states())
        .reversible()
        .random()
        .composable()
        .prefer(|_| Strategy::new().with_engine("ida").with_pruning("builtin"))
}

/// Four-peg Hanoi, 8 discs by default, with tables of up to 10 discs (`pdb-small`) or 14 (`pdb`).
pub fn hanoi() -> Entry<Hanoi, impl Kit<Hanoi>> {
    let tables_of = |most_discs: u32| {
        move |puzzle: &Hanoi, setup: &Setup| {
            // Half of the memory is left for the search.
            let fitting = (setup.memory().limit() / 2).max(4).ilog(4);
            puzzle.pattern_database(most_discs.min(fitting) as usize, setup)
        }
    };
    Entry::bare("hanoi", |options: &Options| Hanoi::new(options.parse_size()?.unwrap_or(8)))
        .about("the Tower of Hanoi with four pegs")
        .option("size", "SIZE", "the number of discs")
        .heuristic("pdb-small", tables_of(10))
        .heuristic("pdb", tables_of(14))
        // An estimate reads several tables at random, and the states outgrow the processor's cache.
        .node_time(|_| Duration::from_nanos(70))
        .explored_as(|&puzzle| Some(puzzle))
        .reversible()
        .random()
        .composable()
}
