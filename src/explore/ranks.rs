//! An abstraction as a puzzle, so that its nearest patterns can be counted without its table.

use crate::pdb::Ranks;
use crate::puzzle::Reversible;
use crate::{Cost, Puzzle};

/// A puzzle that can only be searched backwards. A state is a rank, and a move is represented by its cost.
pub(super) struct RankPuzzle<'a>(pub(super) &'a dyn Ranks);

impl Puzzle for RankPuzzle<'_> {
    type State = usize;
    type Move = Cost;

    fn moves(&self, _: &usize) -> impl IntoIterator<Item = Cost> {
        []
    }

    fn apply(&self, _: &usize, _: Cost) -> usize {
        unreachable!("an abstraction has no forward moves")
    }

    fn is_goal(&self, rank: &usize) -> bool {
        self.0.goal_ranks().any(|goal| goal == *rank)
    }

    fn cost(&self, _: &usize, cost: Cost) -> Cost {
        cost
    }
}

impl Reversible for RankPuzzle<'_> {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        self.0.goal_ranks()
    }

    fn predecessors(&self, &rank: &usize) -> impl IntoIterator<Item = (usize, Cost)> {
        self.0.predecessor_ranks(rank)
    }
}
