//! A whole check in one call.

use super::checker::Checker;
use super::scope::Scope;
use crate::Puzzle;
use crate::setup::Setup;

/// Checks `puzzle`, with its own heuristic and pruning, from `starts`. Made for a `#[test]`.
///
/// ```should_panic
/// use deepen::{Cost, Puzzle};
///
/// /// Count down to 0 by ones and twos.
/// struct Countdown;
///
/// impl Puzzle for Countdown {
///     type State = u64;
///     type Move = u64;
///
///     fn moves(&self, &n: &u64) -> impl IntoIterator<Item = u64> {
///         1..=n.min(2)
///     }
///     fn apply(&self, n: &u64, step: u64) -> u64 {
///         n - step
///     }
///     fn is_goal(&self, &n: &u64) -> bool {
///         n == 0
///     }
///     fn heuristic(&self, &n: &u64) -> Cost {
///         n // Too much: one move takes 2 to 0.
///     }
/// }
///
/// deepen::check::assert_sound(&Countdown, [100]);
/// ```
///
/// # Panics
/// If the check fails, with the counterexamples as the message. Also if there is no start.
#[track_caller]
pub fn assert_sound<P: Puzzle>(puzzle: &P, starts: impl IntoIterator<Item = P::State>) {
    match Checker::new(puzzle).starts(starts).run(&Scope::new(), &Setup::new()) {
        Ok(verdict) => verdict.assert_passed(),
        Err(error) => panic!("{error}"),
    }
}
