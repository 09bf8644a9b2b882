//! A heuristic's own search below a node.

use crate::{Cost, Puzzle};

/// A quick search that proves that a state has no solution within some cost.
/// [`Heuristic::look_ahead`](super::Heuristic::look_ahead) gives one to IDA*.
///
/// It need not find a solution, nor keep to the order of the moves. So it can use tricks that would change the
/// first answer, such as solving the state's inverse. IDA* skips each subtree that is refuted, and searches the
/// others itself. Its answer therefore stays the same, on any number of threads.
/// With [`TieBreak::Any`](crate::TieBreak::Any), IDA* also [reorders its subtrees](crate::engine::Ida).
///
/// It is not used under a limit on depth, nor while a search is traced or advanced a few expansions at a time.
///
/// ```
/// use deepen::heuristic::{LookAhead, Refutation};
/// use deepen::puzzles::hanoi::{Hanoi, Position};
/// use deepen::{Cost, Puzzle};
///
/// /// Tries every last move, which needs no look-up in a table.
/// struct LastMove<'a>(&'a Hanoi);
///
/// impl LookAhead<Hanoi> for LastMove<'_> {
///     fn reach(&self) -> Cost {
///         1
///     }
///
///     fn refute(&mut self, state: &Position, _: Option<<Hanoi as Puzzle>::Move>, _: Cost, _: u64) -> Refutation {
///         let children: Vec<_> = self.0.successors(state).into_iter().map(|it| it.1).collect();
///         let is_solvable = children.iter().chain([state]).any(|it| self.0.is_goal(it));
///         Refutation { lower_bound: if is_solvable { 0 } else { 2 }, expanded: 1, generated: children.len() as u64 }
///     }
/// }
///
/// let puzzle = Hanoi::new(2)?;
/// assert_eq!(LastMove(&puzzle).refute(&puzzle.position(&[1, 1])?, None, 1, 100).lower_bound, 2);
/// assert_eq!(LastMove(&puzzle).refute(&puzzle.position(&[1, 4])?, None, 1, 100).lower_bound, 0);
/// # Ok::<(), deepen::Error>(())
/// ```
pub trait LookAhead<P: Puzzle>: Send + Sync {
    /// The greatest cost for which [`refute`](Self::refute) is called. A call should then take about a millisecond.
    fn reach(&self) -> Cost;

    /// Tries to prove that no solution of `state` costs `slack` or less.
    ///
    /// It may ignore solutions with a [redundant](Puzzle::is_redundant) pair of moves, which includes the `previous`
    /// move. No limit is checked meanwhile, so it must give up after about `most_nodes` generated nodes.
    fn refute(
        &mut self,
        state: &P::State,
        previous: Option<P::Move>,
        slack: Cost,
        most_nodes: u64,
    ) -> Refutation;
}

/// The result of [`LookAhead::refute`]. The search counts its nodes as its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Refutation {
    /// No solution costs less than this. The state is refuted if that is above the slack, and IDA*'s next bound follows
    /// from it. Give 0 if there is a solution within the slack, or if you gave up.
    pub lower_bound: Cost,
    /// The nodes that were expanded.
    pub expanded: u64,
    /// The nodes that were generated.
    pub generated: u64,
}
