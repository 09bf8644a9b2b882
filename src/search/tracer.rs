//! What an engine tells a [trace](crate::trace) of its nodes.
//!
//! It says only which node is next. The trace works out states, costs and estimates for itself, so that no kernel
//! need know of it.

use std::ops::Range;

use crate::{Cost, Puzzle};

/// Why a node is not expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cut {
    /// It is beyond the iteration's bound, or cannot lead to a cheaper solution than the best.
    Bound,
    /// Its state is reached by another path: one that is no dearer, unless the engine reopens no state.
    Duplicate,
    /// The heuristic knows that it reaches no goal.
    DeadEnd,
    /// It is not among the best of a beam's layer.
    Width,
}

/// How a search keeps its nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frontier {
    /// Only the current path.
    Path,
    /// One layer of a beam.
    Layer,
    /// The first path to each state. It looks for goals among the children.
    Queue,
    /// The cheapest path to each state so far.
    Cheapest,
    /// All paths to a state, until one is expanded. Then those that are cheaper, if it `reopens` states.
    AllPaths { reopens: bool },
}

/// For the engines that know no states.
pub(crate) trait Tracer<M>: Sync {
    /// Whether it takes no more nodes.
    fn is_full(&self) -> bool;

    /// How many more nodes it can take.
    fn room(&self) -> usize;

    /// A new tree grows from the start.
    fn start(&self, frontier: Frontier);

    /// A depth-first search makes `mv` from the node at this `depth` of its path.
    fn generate(&self, depth: usize, mv: M, cut: Option<Cut>);

    /// It expands the node that it has made last, or else cuts it.
    fn visit(&self, cut: Option<Cut>);

    /// A beam expands these `members` of its layer.
    fn expand_layer(&self, members: Range<usize>, upper_bound: Cost);

    /// Its next layer has these children, each as its parent's place and its move. Unless it `is_full`, all
    /// others are duplicates.
    fn choose(&self, children: &mut dyn Iterator<Item = (u32, M)>, is_full: bool);
}

/// For the engines that store states.
pub(crate) trait StateTracer<P: Puzzle>: Tracer<P::Move> {
    /// All moves are made from `state`, which is reached at the cost `g`. Its `parent` tells equal paths apart.
    fn expand(&self, state: &P::State, g: Cost, parent: Option<&P::State>, upper_bound: Cost);

    /// The backward search begins at `goal` too, whose estimate of the way to the start is `h`.
    fn add_goal(&self, goal: &P::State, h: Cost);

    /// It expands `state`. Each of the `predecessors` comes with its move and that estimate.
    fn expand_backward(
        &self,
        state: &P::State,
        g: Cost,
        predecessors: Vec<(P::State, P::Move, Cost)>,
    );

    /// The path to `state` at the cost `g` cannot lead to a cheaper solution than the best.
    fn discard(&self, state: &P::State, g: Cost, is_backward: bool);
}
