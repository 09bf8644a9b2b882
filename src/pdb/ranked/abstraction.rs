//! The small puzzles that pattern databases solve exactly.

use crate::Cost;

/// A simplified puzzle whose states, the patterns, can be numbered.
///
/// Each real move must either leave the pattern as it is, or match a move between the two patterns that costs no
/// more. The distances between patterns are then admissible estimates. For tables that are
/// [summed](crate::heuristic::Sum), split each move's cost between the abstractions; a share may be 0.
///
/// ```
/// use deepen::heuristic::{Abstraction, Table};
/// use deepen::setup::Setup;
/// use deepen::Cost;
///
/// /// One wheel of a combination lock, which turns forwards only and opens at 0.
/// struct Wheel;
///
/// impl Abstraction for Wheel {
///     type Pattern = usize;
///
///     fn key(&self) -> String {
///         "lock: one wheel of ten".into()
///     }
///     fn size(&self) -> usize {
///         10
///     }
///     fn rank(&self, &digit: &usize) -> usize {
///         digit
///     }
///     fn unrank(&self, rank: usize) -> usize {
///         rank
///     }
///     fn goals(&self) -> impl IntoIterator<Item = usize> {
///         [0]
///     }
///     fn predecessors(&self, &digit: &usize, mut visit: impl FnMut(usize, Cost)) {
///         visit((digit + 9) % 10, 1);
///     }
/// }
///
/// assert_eq!(Table::build(&Wheel, &Setup::new())?.distance(3), 7);
/// # Ok::<(), deepen::Error>(())
/// ```
pub trait Abstraction: Sync {
    /// A state of the simplified puzzle.
    type Pattern;

    /// Names the puzzle and this abstraction of it. Equal keys must mean equal tables.
    fn key(&self) -> String;

    /// One more than the greatest rank. Not every rank below it needs a pattern.
    fn size(&self) -> usize;

    /// The number of `pattern`, which no other pattern has.
    fn rank(&self, pattern: &Self::Pattern) -> usize;

    /// The pattern with this number. Asked only of numbers that [`rank`](Self::rank) gave.
    fn unrank(&self, rank: usize) -> Self::Pattern;

    /// The patterns of the goals.
    fn goals(&self) -> impl IntoIterator<Item = Self::Pattern>;

    /// Calls `visit` with each pattern from which one move leads to `pattern`, and that move's cost.
    fn predecessors(&self, pattern: &Self::Pattern, visit: impl FnMut(Self::Pattern, Cost));

    /// Whether every rank is that of a pattern that can reach a goal, and every move costs 1 and is
    /// undone by another. [Counting](crate::explore::Exploration::patterns) is then faster, and a
    /// space that cannot fit is refused at once.
    fn is_undirected(&self) -> bool {
        false
    }

    /// The length of the finished table, if less than [`size`](Self::size).
    ///
    /// Ranks that are equal modulo this share one entry, the least of their distances. That way a
    /// detail such as the blank's place can sharpen the distances without being stored.
    fn entries(&self) -> usize {
        self.size()
    }
}
