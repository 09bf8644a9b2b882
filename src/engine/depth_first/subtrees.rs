//! The top of one iteration's tree, cut into subtrees, and the order in which to search them.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::kernel::TreeKernel;
use crate::search::{Monitor, is_check_due};
use crate::store::sort_indirectly_by_key;
use crate::{Cost, Reason, UNREACHABLE};

/// Subtrees differ in size a thousandfold, so an even share of the work needs many of them.
const MOST_WANTED: u64 = 1 << 13;
const NODES_PER_SUBTREE: u64 = 1 << 10;
/// Subtrees that are compared by size should be of one depth, and the same in each iteration. So a level is seldom
/// left half cut, and the number does not grow with the search.
const NUMBER_TO_COMPARE: RangeInclusive<usize> = 1 << 9..=1 << 15;
/// A tree that is still narrow at this depth is not worth cutting further.
const DEEPEST_CUT: usize = 128;

pub(super) struct Subtrees<M> {
    /// The path to each, in move order. While the tree is cut, `uncut` comes after these.
    paths: Vec<Vec<M>>,
    uncut: VecDeque<Vec<M>>,
    /// Cutting ends with the level that reaches this range, or at once at its end.
    wanted: RangeInclusive<usize>,
    levels_cut: usize,
    /// The least `f` above the bound in the top of the tree.
    pub next_bound: Cost,
    /// Those of the iteration before, until they have set the order.
    earlier: Option<Box<Self>>,
    /// The places in `paths`, in the order of the search. Empty until the tree is cut.
    order: Vec<usize>,
    /// For each path, the nodes that its search generated.
    sizes: Vec<AtomicU64>,
}

impl<M: Copy + Ord> Subtrees<M> {
    /// Subtrees in move order, for a search that has generated so many `nodes`.
    pub(super) fn in_move_order(nodes: u64) -> Self {
        let wanted = (nodes / NODES_PER_SUBTREE).min(MOST_WANTED) as usize;
        Self::new(wanted..=4 * wanted, None)
    }

    /// Subtrees in the order of their sizes in an `earlier` iteration, largest first.
    ///
    /// A subtree is large where estimates are low, and then has more solutions for each of its nodes. On Rubik's Cube,
    /// this saves a quarter to a third of a search's nodes. The idea is from Andrew Skalski's solver vcube.
    pub(super) fn largest_first(earlier: Option<Self>) -> Self {
        Self::new(NUMBER_TO_COMPARE, earlier.map(Box::new))
    }

    fn new(wanted: RangeInclusive<usize>, earlier: Option<Box<Self>>) -> Self {
        Self {
            paths: vec![Vec::new()],
            uncut: VecDeque::new(),
            wanted,
            levels_cut: 0,
            next_bound: UNREACHABLE,
            earlier,
            order: Vec::new(),
            sizes: Vec::new(),
        }
    }

    /// Expands the top of the tree, level by level, until it has enough subtrees. After a pause, call it again.
    pub(super) fn cut(
        &mut self,
        kernel: &mut dyn TreeKernel<'_, M>,
        bound: Cost,
        monitor: &mut Monitor,
    ) -> Result<(), Reason> {
        let deepest = monitor.limits().depth().unwrap_or(usize::MAX).min(DEEPEST_CUT);
        self.finish_level(kernel, bound, monitor)?;
        while self.paths.len() < *self.wanted.start() && self.levels_cut < deepest {
            self.uncut = std::mem::take(&mut self.paths).into();
            self.levels_cut += 1;
            self.finish_level(kernel, bound, monitor)?;
        }
        if self.order.is_empty() {
            self.arrange();
        }
        Ok(())
    }

    fn finish_level(
        &mut self,
        kernel: &mut dyn TreeKernel<'_, M>,
        bound: Cost,
        monitor: &mut Monitor,
    ) -> Result<(), Reason> {
        while let Some(path) = self.uncut.front() {
            kernel.set_subtree(path, monitor)?;
            if kernel.is_goal(0) || self.paths.len() >= *self.wanted.end() {
                self.paths.extend(self.uncut.pop_front());
                continue;
            }
            monitor.poll()?;
            let expansion = kernel.expand(0..1, 1, bound, monitor)?;
            monitor.add(expansion.count);
            self.next_bound = self.next_bound.min(expansion.next_bound);
            for child in 1..=expansion.kept {
                if is_check_due::<M>(child) {
                    monitor.check_within_expansion(0)?;
                }
                self.paths.push([path, kernel.link(child).last_move.as_slice()].concat());
            }
            self.uncut.pop_front();
        }
        Ok(())
    }

    fn arrange(&mut self) {
        self.order = (0..self.paths.len()).collect();
        self.sizes.resize_with(self.paths.len(), AtomicU64::default);
        if let Some(earlier) = self.earlier.take() {
            let sizes: Vec<u64> = self.paths.iter().map(|path| earlier.size_at(path)).collect();
            sort_indirectly_by_key(&mut self.order, |&place| Reverse(sizes[place]));
        }
    }

    /// The size of the subtrees below `path`, or of the one above it.
    fn size_at(&self, path: &[M]) -> u64 {
        let compare = |own: &Vec<M>| own.iter().take(path.len()).cmp(path.iter().take(own.len()));
        let first = self.paths.partition_point(|own| compare(own).is_lt());
        let related = self.paths[first..].iter().take_while(|own| compare(own).is_eq());
        related.zip(&self.sizes[first..]).map(|(_, size)| size.load(Relaxed)).sum()
    }

    /// The path to the subtree that has this `turn` in the order of the search.
    pub(super) fn path(&self, turn: usize) -> Option<&[M]> {
        Some(&self.paths[*self.order.get(turn)?])
    }

    /// Notes the `nodes` that were generated in the subtree that has this `turn`.
    pub(super) fn set_size(&self, turn: usize, nodes: u64) {
        self.sizes[self.order[turn]].store(nodes, Relaxed);
    }
}
