//! The `Pruner` trait and its simplest implementations.

use crate::Puzzle;

/// An automaton that reads a path move by move and rejects redundant ones.
///
/// A pruner may reject a sequence only if another sequence can replace it. The replacement must be legal in the same
/// states, have the same effect, and be cheaper, or as cheap and earlier in move order. The first answer is then never
/// pruned.
///
/// Engines that detect duplicate states ignore the pruner: the two together can lose every
/// optimal path.
pub trait Pruner<P: Puzzle>: Send + Sync {
    /// What the automaton remembers of the path so far.
    type History: Copy + Send + Sync;

    /// The history of the empty path.
    fn start(&self) -> Self::History;

    /// The history after `mv`, or `None` if `mv` need not be tried.
    fn step(&self, puzzle: &P, history: Self::History, mv: P::Move) -> Option<Self::History>;

    /// The moves of `state` that [`step`](Self::step) lets through, each with the history after it.
    #[inline(always)]
    fn moves(
        &self,
        puzzle: &P,
        state: &P::State,
        history: Self::History,
    ) -> impl IntoIterator<Item = (P::Move, Self::History)> {
        let moves = puzzle.moves(state).into_iter();
        moves.filter_map(move |mv| Some((mv, self.step(puzzle, history, mv)?)))
    }
}

/// Tries every move.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoPruner;

impl<P: Puzzle> Pruner<P> for NoPruner {
    type History = ();

    fn start(&self) {}

    #[inline(always)]
    fn step(&self, _: &P, (): (), _: P::Move) -> Option<()> {
        Some(())
    }
}

/// The puzzle's own [`Puzzle::is_redundant`].
#[derive(Clone, Copy, Debug, Default)]
pub struct BuiltinPruner;

impl<P: Puzzle> Pruner<P> for BuiltinPruner {
    type History = Option<P::Move>;

    fn start(&self) -> Self::History {
        None
    }

    #[inline(always)]
    fn step(&self, puzzle: &P, previous: Self::History, mv: P::Move) -> Option<Self::History> {
        let redundant = previous.is_some_and(|previous| puzzle.is_redundant(previous, mv));
        (!redundant).then_some(Some(mv))
    }

    #[inline(always)]
    fn moves(
        &self,
        puzzle: &P,
        state: &P::State,
        previous: Self::History,
    ) -> impl IntoIterator<Item = (P::Move, Self::History)> {
        puzzle.moves_after(state, previous).into_iter().map(|mv| (mv, Some(mv)))
    }
}
