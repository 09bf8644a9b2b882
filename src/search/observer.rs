//! The progress reports of a running search.

use super::report::Statistics;
use crate::Cost;

/// Receives progress reports from a search. It adds no cost per node.
pub trait Observer: Sync {
    /// The search has proved that no solution costs less than `lower_bound`.
    fn lower_bound(&self, _lower_bound: Cost, _statistics: &Statistics) {}

    /// The search has found a solution of this `cost`, cheaper than any it had before.
    fn better_solution(&self, _cost: Cost, _statistics: &Statistics) {}

    /// The search begins an iteration. A search without iterations only reports its lower bound.
    fn iteration_begun(&self, _iteration: Iteration, _statistics: &Statistics) {}

    /// The search is still running. Called on the searching thread each time the limits are
    /// checked, which is about once a millisecond unless an expansion takes longer.
    fn progress(&self, _statistics: &Statistics) {}
}

/// One iteration of a search, identified by the parameter that changes between iterations.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Iteration {
    /// A depth-first search of the nodes within this bound.
    Bound(Cost),
    /// The layer of a beam at this depth.
    Depth(usize),
    /// A whole beam search that begins with this width.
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
    /// The search has made the expansions that were requested.
    Paused,
    /// The search has proved that no solution costs less than this. In IDA*, a new iteration then begins.
    LowerBound(Cost),
    /// The search has found a solution of this cost, cheaper than any it had before.
    BetterSolution(Cost),
    /// The search has an outcome, and no more events will follow.
    Ended,
}
