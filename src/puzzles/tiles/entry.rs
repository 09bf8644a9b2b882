//! The entry for sliding tiles, with its options and its many tables.

use std::str::FromStr;
use std::time::Duration;

use itertools::Itertools;

use super::frame::Frame;
use super::large::{self, LargeTiles, Tables};
use super::packing::Packing;
use super::ranks::Boards;
use super::{
    Board, Guided, LinearConflict, Manhattan, Partition, Partitions, SlidingTiles, Slopes, Tiles,
};
use crate::catalog::{Entry, Kit, Strategy};
use crate::notation::Options;
use crate::setup::Setup;
use crate::{Error, Heuristic, Result};

const GUIDED: &str = "guided";
/// Each option has a name, a placeholder for its value, and a line of help.
const SIZE: [&str; 3] = ["size", "SIZE", "rows and columns, as 3x4"];
const GOAL: [&str; 3] = [
    "goal",
    "GOAL",
    "blank-first, blank-last, snail, or a board such as 1,2,3,8,0,4,7,6,5; needed for boards that are read, unless their file has a line `# goal: GOAL`",
];
const COSTS: [&str; 3] = ["costs", "COSTS", "unit, or heavy: a move costs its tile's number"];

/// What the entries of both kinds of board have in common.
fn common<B: Packing>(
    make: fn(&Options) -> Result<SlidingTiles<B>>,
) -> Entry<SlidingTiles<B>, impl Kit<SlidingTiles<B>>>
where
    LinearConflict<B>: Heuristic<SlidingTiles<B>>,
{
    Entry::bare("tiles", make)
        .option(SIZE[0], SIZE[1], SIZE[2])
        .option(GOAL[0], GOAL[1], GOAL[2])
        .size_lists()
        .heuristic("manhattan", |puzzle, _| Ok(Manhattan::new(puzzle)))
        .heuristic("linear-conflict", |puzzle, _| Ok(LinearConflict::new(puzzle)))
        .heuristic(GUIDED, |puzzle, _| Ok(Guided::new(puzzle, LinearConflict::new(puzzle))))
        .baseline(GUIDED)
        .costly(GUIDED)
        .two_way("manhattan")
        .two_way("linear-conflict")
        // This is the time with linear conflicts, which `auto` uses until tables are worth building.
        .node_time(|_| Duration::from_nanos(30))
        .reversible()
        .random()
        .prefer(|_| Strategy::new().with_engine("ida"))
}

/// Sliding tiles, 4×4 by default, with the heuristics `manhattan`, `linear-conflict`, `guided` and `pdb`, and
/// `pdb:SIZES`, `pdb-max:SIZES` and `slopes:SIZES` for groups of tiles of such sizes as `7-8`.
#[inline]
pub fn tiles() -> Entry<Tiles, impl Kit<Tiles>> {
    common(|options| Frame::from_options(options, Board::MOST_CELLS).map(Tiles::in_frame))
        .about("sliding tiles: the 8-, 15- and 24-puzzle and other rectangles")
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
        // The tables of revision 1 ignored the blank.
        .revision("pdb", 2)
        // `auto` knows the same tables by their sizes.
        .baseline("pdb")
        .for_auto(tables_for_auto)
        .explored_as(Boards::new)
        .states(|puzzle| puzzle.frame.states())
        .symmetric()
        .composable()
}

/// Sliding tiles of up to 8×8, with the option `costs` too. The heuristics are `manhattan`, `linear-conflict`,
/// `guided`, `pdb` for groups of four tiles, and `pdb:SIZES`.
#[inline]
pub fn large_tiles() -> Entry<LargeTiles, impl Kit<LargeTiles>> {
    let make = |options: &Options| {
        let puzzle = LargeTiles::in_frame(Frame::from_options(options, large::Board::MOST_CELLS)?);
        match options.get(COSTS[0]) {
            None | Some("unit") => Ok(puzzle),
            Some("heavy") => Ok(puzzle.heavy()),
            Some(other) => Err(Error::unknown("kind of costs", other, ["unit", "heavy"])),
        }
    };
    common(make)
        .about("sliding tiles of up to 8x8, and heavy ones")
        .states(|puzzle| puzzle.frame.states())
        .option(COSTS[0], COSTS[1], COSTS[2])
        // On smaller heavy boards a beam does better without the guide, which ignores the costs.
        .for_beams(|puzzle| (!puzzle.is_heavy || puzzle.frame.cells() >= 25).then(|| GUIDED.into()))
        .heuristic_with_parameter("pdb:SIZES", |puzzle, sizes: &Sizes, setup| match sizes {
            Sizes::Given(sizes) => Tables::build(puzzle, sizes, setup),
            Sizes::Cached => {
                Err(Error::Unsupported("give the sizes of the groups, as in pdb:4-4".into()))
            }
        })
        .heuristic("pdb", |puzzle, setup| Tables::build(puzzle, &Tables::sizes(puzzle, 4), setup))
}

/// Adds one puzzle `tiles`, which uses the faster kind of board wherever it can.
#[cfg(feature = "builtin")]
#[inline]
pub(crate) fn add_to(catalog: crate::catalog::Catalog) -> crate::catalog::Catalog {
    let small = tiles()
        .option(COSTS[0], COSTS[1], COSTS[2])
        .about("sliding tiles: the 8- and 15-puzzle, and any rectangle of up to 64 cells");
    let is_small = |options: &Options| {
        Frame::from_options(options, Board::MOST_CELLS).is_ok()
            && options.get(COSTS[0]) != Some("heavy")
    };
    catalog.with_two_sizes(small, Board::MOST_CELLS, is_small, large_tiles())
}

/// The sizes of groups of tiles.
enum Sizes {
    Given(Vec<usize>),
    /// The best groups in the cache, unless `auto` already lists those under their sizes.
    Cached,
}

impl FromStr for Sizes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "cached" {
            return Ok(Self::Cached);
        }
        let sizes: Result<_, _> = text.split('-').map(str::parse).collect();
        sizes.map(Self::Given).map_err(|_| "the sizes of the groups of tiles, as in 7-8")
    }
}

impl Sizes {
    /// The partitions of these sizes. There is at least one.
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

/// Groups of eight tiles fit in memory up to the 15-puzzle. Slopes are worth building from 15 cells on.
fn tables_for_auto(puzzle: &Tiles) -> Vec<String> {
    let [six, eight] = [6, 8].map(|most| Partition::even(&puzzle.frame, most));
    let mut names = vec![name("pdb", &six), "pdb:cached".into()];
    names.extend((puzzle.frame.cells() >= 15).then(|| name("slopes", &six)));
    names.extend((puzzle.frame.cells() <= 16).then(|| name("pdb", &eight)));
    names
}
