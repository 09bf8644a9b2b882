//! A puzzle whose states are the symmetry classes of another puzzle.

use crate::puzzle::Reversible;
use crate::{Cost, Puzzle};

/// Maps a state to the representative of its symmetry class, and the size of that class.
pub(super) type Classify<'a, State> = &'a (dyn Fn(&State) -> (State, u64) + Sync);

/// The puzzle of classes, which can only be searched backwards. A move is represented by its cost.
pub(super) struct ClassPuzzle<'a, P: Puzzle> {
    pub puzzle: &'a P,
    pub classify: Classify<'a, P::State>,
}

impl<P: Puzzle> Puzzle for ClassPuzzle<'_, P> {
    type State = (P::State, u64);
    type Move = Cost;

    fn moves(&self, _: &Self::State) -> impl IntoIterator<Item = Cost> {
        []
    }

    fn apply(&self, _: &Self::State, _: Cost) -> Self::State {
        unreachable!("classes have no forward moves")
    }

    fn is_goal(&self, (state, _): &Self::State) -> bool {
        self.puzzle.is_goal(state)
    }

    fn cost(&self, _: &Self::State, cost: Cost) -> Cost {
        cost
    }

    fn heap_bytes(&self, (state, _): &Self::State) -> usize {
        self.puzzle.heap_bytes(state)
    }
}

impl<P: Reversible> Reversible for ClassPuzzle<'_, P> {
    fn goals(&self) -> impl IntoIterator<Item = Self::State> {
        self.puzzle.goals().into_iter().map(|goal| (self.classify)(&goal))
    }

    fn predecessors(
        &self,
        (state, _): &Self::State,
    ) -> impl IntoIterator<Item = (Self::State, Cost)> {
        let predecessors = self.puzzle.predecessors(state).into_iter();
        predecessors.map(|(before, mv)| ((self.classify)(&before), self.puzzle.cost(&before, mv)))
    }
}
