//! What a search tells of itself while it runs.

use super::report::Statistics;
use crate::Cost;

/// Hears how a search is going, at no cost to each node.
pub trait Observer: Sync {
    /// The search has proved that no solution costs less than `lower_bound`.
    fn lower_bound(&self, _lower_bound: Cost, _statistics: &Statistics) {}

    /// The search has found a solution of this `cost`, cheaper than any it had before.
    fn better_solution(&self, _cost: Cost, _statistics: &Statistics) {}

    /// The search begins an iteration. One that has none only raises its lower bound.
    fn iteration_begun(&self, _iteration: Iteration, _statistics: &Statistics) {}

    /// The search is still running. Called on the searching thread each time the limits are
    /// checked, which is about once a millisecond unless an expansion takes longer.
    fn progress(&self, _statistics: &Statistics) {}
}

/// One round of a search that goes in rounds, by what sets it apart.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Iteration {
    /// A depth-first search of the nodes within this bound.
    Bound(Cost),
    /// The layer of a beam at this depth.
    Depth(usize),
    /// A whole beam that begins with this width.
    Width(usize),
    /// A best-first search with this weight.
    Weight(f64),
    /// A turn of the optimal search that raises an anytime engine's lower bound.
    Proof,
}

/// Why [`Search::advance`](super::Search::advance) returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It has made the expansions that it was asked for.
    Paused,
    /// It has proved that no solution costs less than this. For IDA* that begins an iteration.
    LowerBound(Cost),
    /// It has found a solution of this cost, cheaper than any it had before.
    BetterSolution(Cost),
    /// It has an outcome, and nothing more will happen.
    Ended,
}
