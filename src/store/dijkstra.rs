//! Dijkstra's algorithm (1959), a node at a time. The caller supplies the edges.

use super::open::OpenList;
use crate::limits::Budget;
use crate::{Cost, Reason};

/// A node's cost is prefetched this many nodes before its turn.
const LOOKAHEAD: usize = 8;

/// Where the least cost found for each node is kept.
pub(crate) trait Costs {
    /// A node as it is reached.
    type Reached;
    /// A node as it waits in the queue.
    type Node;

    /// Records `g` if it is the least cost yet for `reached`, and then gives the node to queue.
    fn lower(
        &mut self,
        reached: Self::Reached,
        g: Cost,
        budget: &mut dyn Budget,
    ) -> Result<Option<Self::Node>, Reason>;

    /// The least cost found for `node`, which has just left the queue.
    fn dequeue(&self, node: &Self::Node, budget: &mut dyn Budget) -> Cost;

    /// Starts loading the cost of `node`.
    #[inline(always)]
    fn prefetch(&self, _node: &Self::Node) {}
}

pub(crate) struct Dijkstra<C: Costs> {
    pub(crate) costs: C,
    open: OpenList<C::Node>,
}

impl<C: Costs> Dijkstra<C> {
    pub(crate) fn new(costs: C) -> Self {
        Self { costs, open: OpenList::new() }
    }

    /// The length of the queue.
    pub(crate) fn queued(&self) -> usize {
        self.open.len()
    }

    /// Records a path of cost `g`. If it is the cheapest so far, queues its node and returns `describe` of that node.
    #[inline(always)]
    pub(crate) fn relax<T>(
        &mut self,
        reached: C::Reached,
        g: Cost,
        budget: &mut dyn Budget,
        describe: impl FnOnce(&C::Node) -> T,
    ) -> Result<Option<T>, Reason> {
        let Some(node) = self.costs.lower(reached, g, budget)? else { return Ok(None) };
        let described = describe(&node);
        self.open.push(g, 0, node, budget).map(|()| Some(described))
    }

    /// The cheapest node that is not settled yet, with its cost, which is now final.
    pub(crate) fn settle(&mut self, budget: &mut dyn Budget) -> Option<(Cost, C::Node)> {
        loop {
            let (g, node) = self.open.pop(budget)?;
            if self.is_current(g, &node, budget) {
                return Some((g, node));
            }
        }
    }

    /// Like `settle`, but only takes a node from the current bucket, which costs the same as the last node.
    #[inline(always)]
    pub(crate) fn settle_in_layer(&mut self, budget: &mut dyn Budget) -> Option<(Cost, C::Node)> {
        while self.open.upcoming(0).is_some() {
            let (g, node) = self.open.pop(budget)?;
            if self.is_current(g, &node, budget) {
                return Some((g, node));
            }
        }
        None
    }

    /// Whether a queue entry is up to date. A node that is reached more cheaply leaves a stale entry in the queue.
    #[inline(always)]
    fn is_current(&self, g: Cost, node: &C::Node, budget: &mut dyn Budget) -> bool {
        if let Some(later) = self.open.upcoming(LOOKAHEAD) {
            self.costs.prefetch(later);
        }
        g == self.costs.dequeue(node, budget)
    }
}
