//! The iterations of a depth-first engine, each searched in the way that suits its size.

use super::bounded::DepthFirst;
use super::parallel::SplitIteration;
use super::subtrees::Subtrees;
use crate::engine::kernel::{Probe, TreeKernel};
use crate::search::{Iteration, Monitor, Solution, TieBreak, Tracer};
use crate::{Cost, Reason};

/// The plain recursion handles this many nodes at the start of a search, which also bounds its
/// depth.
const RECURSIVE_UP_TO: u64 = 128;
/// An iteration is worth splitting between threads once the search has generated this many nodes.
const PARALLEL_FROM: u64 = 50_000;

pub(super) struct Iterations<'a, M: Copy> {
    serial: DepthFirst<'a, M>,
    /// The iteration in progress, if it is split into subtrees.
    split: Option<Box<SplitIteration<'a, M>>>,
    /// Those of the last iteration, if their sizes are to order the next.
    last_subtrees: Option<Subtrees<M>>,
    recursive_nodes_left: u64,
}

impl<'a, M: Copy + Ord + Send + Sync> Iterations<'a, M> {
    pub(crate) fn new(
        kernel: Box<dyn TreeKernel<'a, M> + 'a>,
        tracer: Option<&'a dyn Tracer<M>>,
    ) -> Self {
        Self {
            serial: DepthFirst::new(kernel, tracer),
            split: None,
            last_subtrees: None,
            recursive_nodes_left: RECURSIVE_UP_TO,
        }
    }

    /// The estimate for the start: the first bound.
    pub(crate) fn root_f(&mut self) -> Cost {
        self.serial.kernel.root_f()
    }

    /// Searches the whole tree within `bound`. After a pause, call it again with the same bound.
    pub(crate) fn search(
        &mut self,
        bound: Cost,
        monitor: &mut Monitor,
    ) -> Result<Probe<M>, Reason> {
        self.announce(bound, monitor);
        // Only the serial search tells a trace of its nodes.
        let is_traced = self.serial.tracer.is_some_and(|tracer| !tracer.is_full());
        if !is_traced
            && !self.serial.is_paused()
            && let Some(probe) = self.recurse(bound, monitor)
        {
            return Ok(probe);
        }
        if self.split.is_none() && !self.serial.is_paused() && !is_traced {
            self.serial.allow_look_ahead();
            self.split = self.subtrees(monitor).map(|it| Box::new(SplitIteration::new(bound, it)));
        }
        let Some(split) = &mut self.split else {
            let probe = self.serial.search(&[], bound, monitor, &|_| false)?;
            return Ok(probe.unwrap_or_else(|| unreachable!("it is never abandoned")));
        };
        let probe = split.resume(&mut *self.serial.kernel, monitor)?;
        let ended = self.split.take().filter(|_| self.may_reorder(monitor));
        self.last_subtrees = ended.map(|split| split.subtrees);
        Ok(probe)
    }

    /// Without a look-ahead the order stays the textbook's, so that counts can be compared with published ones.
    fn may_reorder(&mut self, monitor: &Monitor) -> bool {
        monitor.tie_break() == TieBreak::Any && self.serial.reach(monitor).is_some()
    }

    /// How to split the iteration that begins, if that is worth it.
    fn subtrees(&mut self, monitor: &Monitor) -> Option<Subtrees<M>> {
        if self.may_reorder(monitor) {
            return Some(Subtrees::largest_first(self.last_subtrees.take()));
        }
        let nodes = monitor.count().generated;
        (nodes >= PARALLEL_FROM && monitor.limits().cores().total() > 1)
            .then(|| Subtrees::in_move_order(nodes))
    }

    /// The same on one thread, but `None` as soon as `abandon` says so.
    pub(super) fn search_until(
        &mut self,
        bound: Cost,
        monitor: &mut Monitor,
        abandon: &dyn Fn(&Monitor) -> bool,
    ) -> Result<Option<Probe<M>>, Reason> {
        self.announce(bound, monitor);
        self.serial.search(&[], bound, monitor, abandon)
    }

    /// A solution that one thread has found, while others may yet find an earlier one.
    pub(crate) fn best(&self) -> Option<Solution<M>> {
        self.split.as_ref()?.best()
    }

    #[inline]
    fn announce(&self, bound: Cost, monitor: &mut Monitor) {
        if !self.serial.is_paused() && self.split.is_none() {
            monitor.begin_iteration(Iteration::Bound(bound));
        }
    }

    /// The recursion consults no monitor, so it may go only as far as no limit or pause could fall.
    #[inline]
    fn recurse(&mut self, bound: Cost, monitor: &mut Monitor) -> Option<Probe<M>> {
        let allowed = std::mem::take(&mut self.recursive_nodes_left).min(monitor.headroom());
        if allowed == 0 || monitor.limits().depth().is_some() {
            return None;
        }
        let (probe, count) = self.serial.kernel.recurse(bound, allowed)?;
        monitor.add(count);
        self.recursive_nodes_left = allowed.saturating_sub(count.sum());
        Some(probe)
    }
}
