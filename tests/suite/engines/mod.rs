//! The engines, used from Rust with their own types.

mod all;
mod bead;
mod both_ends;
mod by_name;
mod copies;
mod cost_limit;
mod descriptor;
mod families;
mod free_moves;
mod graph;
mod joined;
mod large;
mod limits;
mod parallel;
mod phases;
mod properties;
mod reporting;
mod slack;
mod stepping;
mod stopping;
mod strengths;
mod subtree_order;
mod tracing;
mod traps;
mod weighted;

use deepen::engine::{AStar, Bfs, Bidirectional, Bts, Ida, IdaTt, Steppable, WeightedAStar};
use deepen::puzzle::Reversible;
use deepen::puzzles::tiles::{Board, Goal, Tiles};
use deepen::search::{Report, Search};
use deepen::{Cost, Engine, Heuristic, Outcome, Problem, Pruner, Reason, Result};
pub use graph::Graph;

pub use self::copies::Copies;
pub use self::joined::Joined;
pub use self::tracing::replayed;

/// Any of the engines, so that one test can loop over them.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Ida,
    IdaTt,
    Bts,
    AStar,
    Bfs,
    Bidirectional,
    Weighted(f64),
}

impl Kind {
    const OPTIMAL: [Self; 6] =
        [Self::Ida, Self::IdaTt, Self::Bts, Self::AStar, Self::Bfs, Self::Bidirectional];
    const DEPTH_FIRST: [Self; 2] = [Self::Ida, Self::Bts];
    const STORING: [Self; 3] = [Self::AStar, Self::Bfs, Self::Bidirectional];

    fn all() -> impl Iterator<Item = Self> {
        Self::OPTIMAL.into_iter().chain([Self::Weighted(1.01)])
    }
}

impl<P: Reversible> Engine<P> for Kind {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        match *self {
            Self::Ida => Ida::new().search(problem),
            Self::IdaTt => IdaTt::new().search(problem),
            Self::Bts => Bts::new().search(problem),
            Self::AStar => AStar::new().search(problem),
            Self::Bfs => Bfs::new().search(problem),
            Self::Bidirectional => Bidirectional::new().search(problem),
            Self::Weighted(weight) => WeightedAStar::new(weight)?.search(problem),
        }
    }
}

impl<P: Reversible> Steppable<P> for Kind {
    fn start<'a, H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<'a, P, H, R>,
    ) -> Search<'a, P::Move> {
        match *self {
            Self::Ida => Ida::new().start(problem),
            Self::IdaTt => IdaTt::new().start(problem),
            Self::Bts => Bts::new().start(problem),
            Self::AStar => AStar::new().start(problem),
            Self::Bfs => Bfs::new().start(problem),
            Self::Bidirectional => Bidirectional::new().start(problem),
            Self::Weighted(weight) => WeightedAStar::new(weight).unwrap().start(problem),
        }
    }
}

/// The limit that stopped a search, and the lower bound that it gave.
fn stop<M>(report: &Report<M>) -> Option<(Reason, Cost)> {
    match *report.outcome() {
        Outcome::Stopped { reason, lower_bound, .. } => Some((reason, lower_bound)),
        _ => None,
    }
}

/// The first board of Korf (1985), which no engine solves soon with Manhattan distance.
fn hard_board() -> (Tiles, Board) {
    let puzzle = Tiles::new(4, 4, Goal::BlankFirst).unwrap();
    let board = puzzle.board(&[14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3]).unwrap();
    (puzzle, board)
}

const HARD_BOARD_COST: Cost = 57;

/// One of the two hardest 8-puzzles, with 40 solutions of 31 moves (Reinefeld, 1993).
fn hardest_eight() -> (Tiles, Board) {
    let puzzle = Tiles::new(3, 3, Goal::BlankFirst).unwrap();
    let board = puzzle.board(&[8, 0, 6, 5, 4, 7, 2, 3, 1]).unwrap();
    (puzzle, board)
}
