//! The Tower of Hanoi in the catalog.

use std::time::Duration;

use super::Hanoi;
use crate::catalog::{Entry, Kit};
use crate::notation::Options;
use crate::setup::Setup;

/// Four-peg Hanoi, 8 discs by default, with tables of up to 10 discs (`pdb-small`) or 14 (`pdb`).
#[inline]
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
