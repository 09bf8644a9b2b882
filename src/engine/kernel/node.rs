//! The nodes of depth-first search.

use crate::heuristic::{Heuristic, Slack, Step};
use crate::prune::Pruner;
use crate::{Cost, Puzzle};

/// A state, and what is known of the path to it.
///
/// Its parameters are the types of its fields, so that heuristics with the same memo share code.
#[derive(Clone)]
pub(super) struct Node<State, Move, Memo, History> {
    pub state: State,
    /// The cost of the path.
    pub g: Cost,
    /// That plus the estimate: no solution through this node costs less.
    pub f: Cost,
    pub memo: Memo,
    pub history: History,
    pub last_move: Option<Move>,
    /// The parent's place among the nodes that were expanded together.
    pub parent: u8,
}

pub(super) type NodeOf<P, H, R> = Node<
    <P as Puzzle>::State,
    <P as Puzzle>::Move,
    <H as Heuristic<P>>::Memo,
    <R as Pruner<P>>::History,
>;

impl<State: Clone, Move: Clone, Memo: Clone, History: Clone> Node<State, Move, Memo, History> {
    /// Field by field, as a whole clone takes a detour over the stack.
    #[inline(always)]
    pub(super) fn copy(&mut self, other: &Self) {
        self.state.clone_from(&other.state);
        self.memo.clone_from(&other.memo);
        self.history.clone_from(&other.history);
        self.last_move.clone_from(&other.last_move);
        (self.g, self.f, self.parent) = (other.g, other.f, other.parent);
    }
}

impl<State, Move: Copy, Memo, History> Node<State, Move, Memo, History> {
    /// The child after `mv`, with the pruner's `history` after it. If its `f` is above `bound`, it
    /// may be too low.
    #[inline(always)]
    pub(super) fn child<P: Puzzle<State = State, Move = Move>>(
        &self,
        puzzle: &P,
        heuristic: &impl Heuristic<P, Memo = Memo>,
        mv: Move,
        history: History,
        bound: Cost,
    ) -> Self {
        let state = puzzle.apply(&self.state, mv);
        let g = self.g.saturating_add(puzzle.cost(&self.state, mv));
        let (step, slack) = (Step::new(&self.state, mv, &state), Slack(bound.saturating_sub(g)));
        let (h, memo) = heuristic.update_within(puzzle, &self.memo, step, slack);
        Self { state, g, f: g.saturating_add(h), memo, history, last_move: Some(mv), parent: 0 }
    }
}
