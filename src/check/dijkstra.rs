//! Dijkstra's algorithm: the checker's own, so that it stays independent of the code it checks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{Cost, UNREACHABLE};

/// A search over numbered nodes, whose caller knows the edges.
#[derive(Default)]
pub(super) struct Dijkstra {
    costs: Vec<Cost>,
    open: BinaryHeap<Reverse<(Cost, usize)>>,
}

impl Dijkstra {
    /// The least cost known for `node`, or [`UNREACHABLE`].
    pub(super) fn cost(&self, node: usize) -> Cost {
        self.costs.get(node).copied().unwrap_or(UNREACHABLE)
    }

    /// Offers a path to `node`. True if it is the cheapest so far.
    pub(super) fn relax(&mut self, node: usize, cost: Cost) -> bool {
        let is_cheaper = cost < self.cost(node);
        if is_cheaper {
            self.costs.resize(self.costs.len().max(node + 1), UNREACHABLE);
            self.costs[node] = cost;
            self.open.push(Reverse((cost, node)));
        }
        is_cheaper
    }

    /// The cheapest open node and its cost, which is final. Relax its edges before the next call.
    pub(super) fn pop(&mut self) -> Option<(usize, Cost)> {
        loop {
            let Reverse((cost, node)) = self.open.pop()?;
            if cost == self.costs[node] {
                return Some((node, cost));
            }
        }
    }
}
