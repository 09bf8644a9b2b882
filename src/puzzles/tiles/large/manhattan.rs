//! Manhattan distance. With heavy tiles, each tile's moves count as many times as its number.

use super::{Board, LargeTiles};
use crate::Cost;
use crate::heuristic::{Estimates, Heuristic, Step};
use crate::puzzles::tiles::board::{LARGEST, PerCell};

/// What it costs to bring each tile home, if no other is in its way.
#[derive(Clone, Debug)]
pub struct Manhattan {
    /// By tile, then by cell.
    costs: Box<PerCell<PerCell<u16, LARGEST>, LARGEST>>,
}

impl Manhattan {
    /// The heuristic for this puzzle.
    pub fn new(puzzle: &LargeTiles) -> Self {
        let (frame, cells) = (&puzzle.frame, puzzle.frame.cells());
        let cost = |tile, cell| {
            u16::from(puzzle.weight(tile)) * u16::from(frame.distance_home(tile, cell))
        };
        let costs = |tile| PerCell::from_fn(cells, 0, |cell| cost(tile, cell));
        Self { costs: Box::new(PerCell::from_fn(cells, PerCell::filled(0), costs)) }
    }
}

impl Heuristic<LargeTiles> for Manhattan {
    type Memo = u32;

    fn estimate(&self, puzzle: &LargeTiles, board: &Board) -> (Cost, u32) {
        let each = puzzle
            .tiles(board)
            .iter()
            .zip(0..)
            .map(|(&tile, cell)| u32::from(self.costs[tile][cell]));
        let total: u32 = each.sum();
        (total.into(), total)
    }

    #[inline(always)]
    fn update(&self, _: &LargeTiles, before: &u32, step: Step<LargeTiles>) -> (Cost, u32) {
        let (from, to) = (step.child().blank, step.parent().blank);
        let costs = &self.costs[step.parent().tiles[from]];
        let total = before + u32::from(costs[to]) - u32::from(costs[from]);
        (total.into(), total)
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn estimates_from<'a>(
        &'a self,
        puzzle: &'a LargeTiles,
        origin: &Board,
    ) -> Option<Estimates<'a, LargeTiles>> {
        let back = Self::new(&puzzle.towards(origin));
        Some(Box::new(move |board| back.estimate(puzzle, board).0))
    }
}
