//! The entries of the built-in puzzles. Extend one to try a heuristic or engine of your own.

use std::time::Duration;

use super::entry::Entry;
pub use super::grid::grid;
use super::kit::Kit;
use super::strategy::Strategy;
pub use super::tiles::{large_tiles, tiles};
#[cfg(feature = "twisty")]
pub use super::twisty::{cube, twisty};
use crate::heuristic::BuiltinHeuristic;
use crate::notation::Options;
use crate::puzzles::hanoi::Hanoi;
use crate::puzzles::pancake::{Gap, GapWithout, Pancake, Stacks};
use crate::puzzles::rotation::{Placements, Rotation};
use crate::setup::Setup;

/// The Rotation Game, with the heuristics `centre`, `pdb-small` and `pdb`.
///
/// Exploring it counts the placements of one symbol.
pub fn rotation() -> Entry<Rotation, impl Kit<Rotation>> {
    Entry::bare("rotation", |_| Ok(Rotation::new()))
        .about("The Rotation Game: eight equal symbols in the centre of a #")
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

/// Pancake sorting, 10 pancakes by default, with the heuristics `pdb`, `gap`, and `gap:K`, which ignores
/// the K smallest pancakes.
pub fn pancake() -> Entry<Pancake, impl Kit<Pancake>> {
    Entry::bare("pancake", |options: &Options| Pancake::new(options.parse_size()?.unwrap_or(10)))
        .about("pancake sorting: order a stack by flipping its top")
        .option("size", "SIZE", "the number of pancakes")
        .size_lists()
        .heuristic("pdb", Pancake::pattern_database)
        .heuristic("gap", |_, _| Ok(Gap))
        .heuristic_with_parameter("gap:K", |_, &smallest, _| Ok(GapWithout::smallest(smallest)))
        .two_way("gap")
        .two_way("gap:K")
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
            setup.note_table_size(4_usize.pow(most_discs.min(fitting)));
            puzzle.pattern_database(most_discs.min(fitting) as usize, setup)
        }
    };
    Entry::bare("hanoi", |options: &Options| Hanoi::new(options.parse_size()?.unwrap_or(8)))
        .about("the Tower of Hanoi with four pegs")
        .option("size", "SIZE", "the number of discs")
        .size_lists()
        .heuristic("pdb-small", tables_of(10))
        .heuristic("pdb", tables_of(14))
        // An estimate reads several tables at random, and the states outgrow the processor's cache.
        .node_time(|_| Duration::from_nanos(70))
        .explored_as(|&puzzle| Some(puzzle))
        .reversible()
        .random()
        .composable()
}
