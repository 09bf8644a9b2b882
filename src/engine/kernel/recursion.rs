//! Cost-bounded depth-first search as the textbooks write it.
//!
//! It defines what the [batched search](crate::engine::depth_first::bounded) must find and count. It is also
//! the faster for a tree of a few nodes, as it needs no memory and makes no child in vain. But it
//! cannot pause, so it is given a number of nodes, and is of no use if it needs more.

use super::node::NodeOf;
use crate::heuristic::Heuristic;
use crate::prune::Pruner;
use crate::search::{Count, MOVES_BETWEEN_CHECKS, Solution, may_be_many};
use crate::{Cost, Puzzle, UNREACHABLE};

/// How a search within a bound ended.
pub enum Probe<M> {
    /// With the first solution within the bound.
    Found(Solution<M>),
    /// With none.
    Exhausted {
        /// The least bound that would reach more nodes, if any would.
        next_bound: Cost,
    },
}

enum Ending<M> {
    /// The moves from the node to a goal, last first, and the cost from the root.
    Goal(Vec<M>, Cost),
    OutOfNodes,
}

pub(super) struct Recursion<'a, P, H, R> {
    pub puzzle: &'a P,
    pub heuristic: &'a H,
    pub pruner: &'a R,
    pub bound: Cost,
    pub next_bound: Cost,
    pub count: Count,
    /// It gives up when the [sum](Count::sum) of its count reaches this.
    pub most_nodes: u64,
    /// If not, the pruner sees every node as the start.
    pub is_pruning: bool,
}

impl<'a, P: Puzzle, H: Heuristic<P>, R: Pruner<P>> Recursion<'a, P, H, R> {
    pub(super) fn new(
        parts: (&'a P, &'a H, &'a R),
        is_pruning: bool,
        bound: Cost,
        most_nodes: u64,
    ) -> Self {
        let ((puzzle, heuristic, pruner), count) = (parts, Count::default());
        Self {
            puzzle,
            heuristic,
            pruner,
            bound,
            next_bound: UNREACHABLE,
            count,
            most_nodes,
            is_pruning,
        }
    }

    /// The result below `root` and the work it took, unless that is too much.
    #[inline]
    pub(super) fn run(mut self, root: &NodeOf<P, H, R>) -> Option<(Probe<P::Move>, Count)> {
        let probe = match self.search(root, 0) {
            None => Probe::Exhausted { next_bound: self.next_bound },
            Some(Ending::Goal(mut moves, cost)) => {
                moves.reverse();
                Probe::Found(Solution::new(moves, cost))
            }
            Some(Ending::OutOfNodes) => return None,
        };
        Some((probe, self.count))
    }

    fn search(&mut self, node: &NodeOf<P, H, R>, depth: usize) -> Option<Ending<P::Move>> {
        let Self { puzzle, heuristic, pruner, .. } = *self;
        if puzzle.is_goal(&node.state) {
            return Some(Ending::Goal(Vec::with_capacity(depth), node.g));
        }
        if self.count.sum() >= self.most_nodes {
            return Some(Ending::OutOfNodes);
        }
        self.count.expanded += 1;
        let history = if self.is_pruning { node.history } else { pruner.start() };
        for (mv, history) in pruner.moves(puzzle, &node.state, history) {
            let child = node.child(puzzle, heuristic, mv, history, self.bound);
            self.count.generated += 1;
            if may_be_many::<P::Move>() && self.count.generated > MOVES_BETWEEN_CHECKS as u64 {
                return Some(Ending::OutOfNodes);
            }
            if child.f > self.bound {
                self.next_bound = self.next_bound.min(child.f);
            } else if let Some(mut ending) = self.search(&child, depth + 1) {
                if let Ending::Goal(moves, _) = &mut ending {
                    moves.push(mv);
                }
                return Some(ending);
            }
        }
        None
    }
}
