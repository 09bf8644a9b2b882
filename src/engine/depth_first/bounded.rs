//! Cost-bounded depth-first search, in batches.
//!
//! One node at a time, a processor spends most of its time on mispredicted bound tests and on
//! waiting for tables. So this search takes a *batch* of neighbouring nodes of one depth, has the
//! kernel expand them side by side, and descends into their children. Every level stays in move
//! order, and a goal is accepted only when all before it is done. The solution, and the work
//! counted, are those of the textbook recursion in `kernel/recursion.rs`, unless the heuristic looks ahead.

use std::ops::Range;

use super::textbook_order::TextbookOrder;
use crate::engine::kernel::{Probe, TreeKernel};
use crate::heuristic::Refutation;
use crate::search::{Count, Monitor, Solution, Tracer};
use crate::{Cost, Reason, UNREACHABLE};

/// The most nodes in a batch, and the most memory they may take.
const WIDEST: usize = 128;
const WIDEST_BYTES: usize = 1 << 13;
/// Work to the right of the solution is wasted, so batches widen by one for this many nodes done.
const NODES_PER_WIDENING: u64 = 1 << 10;
/// Batches narrow to one node once the slots take this share of the memory budget.
const MEMORY_SHARE: usize = 64;
/// A heuristic's look-ahead starts after this many nodes. It gains nothing in a smaller search, since the subtree with
/// the solution is searched twice.
const LOOK_AHEAD_FROM: u64 = 10_000;
/// A look-ahead checks no limit, so it gives up after this many nodes.
const MOST_NODES_AHEAD: u64 = 1 << 18;

/// The slots of one depth: `batch..next` are being searched, and `next..end` wait.
#[derive(Clone, Copy)]
struct Level {
    batch: usize,
    next: usize,
    end: usize,
    /// The work of the batches above this depth. Some of it may be to the right of the solution.
    above: Count,
}

impl Level {
    fn new(slots: Range<usize>, above: Count) -> Self {
        Self { batch: slots.start, next: slots.start, end: slots.end, above }
    }
}

/// What the heuristic's look-ahead says of a node.
enum Ahead {
    /// It was not called, or it declined without any work.
    NotAsked,
    Open,
    /// No solution through the node costs less than `f`.
    Refuted {
        f: Cost,
    },
}

/// The search of one subtree after another. It uses no recursion, so it can pause, and depth is
/// limited by the memory budget and not by the stack.
pub(crate) struct DepthFirst<'a, M: Copy> {
    pub(crate) kernel: Box<dyn TreeKernel<'a, M> + 'a>,
    /// The levels lie one after another in the kernel's slots. Empty between subtrees.
    levels: Vec<Level>,
    next_bound: Cost,
    /// The nodes of the latest subtree. The monitor's count has those of other threads too.
    pub(super) generated: u64,
    pub(crate) tracer: Option<&'a dyn Tracer<M>>,
    order: Option<Box<TextbookOrder<'a, M>>>,
    /// Whether the goal that is next is to be expanded like any other node.
    passes_goal: bool,
    /// Whether the heuristic's look-ahead is allowed, and has yet to be started.
    awaits_look_ahead: bool,
    /// The reach of the heuristic's look-ahead, once that is started.
    reach: Option<Cost>,
}

impl<'a, M: Copy + Ord> DepthFirst<'a, M> {
    pub(crate) fn new(
        kernel: Box<dyn TreeKernel<'a, M> + 'a>,
        tracer: Option<&'a dyn Tracer<M>>,
    ) -> Self {
        Self {
            kernel,
            levels: Vec::new(),
            next_bound: UNREACHABLE,
            generated: 0,
            tracer,
            order: None,
            passes_goal: false,
            awaits_look_ahead: false,
            reach: None,
        }
    }

    /// Once the search is large, skips the subtrees that the heuristic's [look-ahead](crate::heuristic::LookAhead) refutes.
    pub(super) fn allow_look_ahead(&mut self) {
        self.awaits_look_ahead = self.reach.is_none();
    }

    /// The reach of the look-ahead, if there is one and its time has come.
    pub(super) fn reach(&mut self, monitor: &Monitor) -> Option<Cost> {
        if self.awaits_look_ahead && monitor.count().generated >= LOOK_AHEAD_FROM {
            (self.reach, self.awaits_look_ahead) = (self.kernel.start_look_ahead(), false);
        }
        self.reach
    }

    /// Whether a search was paused, and has yet to end.
    pub(super) fn is_paused(&self) -> bool {
        !self.levels.is_empty()
    }

    /// Searches below the node that `path` leads to, which is within `bound`. After a pause, call
    /// it again with the same arguments. `abandon` is asked before each batch, and makes the result
    /// `None`.
    pub(crate) fn search(
        &mut self,
        path: &[M],
        bound: Cost,
        monitor: &mut Monitor,
        abandon: &dyn Fn(&Monitor) -> bool,
    ) -> Result<Option<Probe<M>>, Reason> {
        let result = self.run(path, bound, monitor, abandon);
        if let Ok(Some(Probe::Found(_))) = result {
            self.take_back_work_ahead(monitor);
        }
        if !matches!(result, Err(Reason::Paused)) {
            self.levels.clear();
            if let (Some(order), Ok(Some(Probe::Found(_)))) = (self.order.take(), &result) {
                order.end_at_goal();
            }
            monitor.set_ahead(Count::default());
        }
        result
    }

    /// The next of all goals within `bound`. Before you call it again, say how to [go on](Self::leave_goal).
    pub(crate) fn next_goal(
        &mut self,
        bound: Cost,
        monitor: &mut Monitor,
    ) -> Result<Probe<M>, Reason> {
        let result = self.run(&[], bound, monitor, &|_| false);
        monitor.set_ahead(Count::default());
        Ok(result?.expect("the search is never abandoned"))
    }

    /// Goes on from the goal that was found last, either below it or beside it.
    pub(crate) fn leave_goal(&mut self, expands_it: bool) {
        match self.levels.last_mut() {
            Some(level) if !expands_it => level.next += 1,
            _ => self.passes_goal = true,
        }
    }

    fn run(
        &mut self,
        path: &[M],
        bound: Cost,
        monitor: &mut Monitor,
        abandon: &dyn Fn(&Monitor) -> bool,
    ) -> Result<Option<Probe<M>>, Reason> {
        if !self.is_paused() {
            self.kernel.set_subtree(path, monitor)?;
            monitor.push(&mut self.levels, Level::new(0..1, Count::default()))?;
            (self.next_bound, self.order) = (UNREACHABLE, TextbookOrder::begin(self.tracer));
            self.generated = 0;
        }
        let node_bytes = self.kernel.node_bytes();
        let widest = WIDEST.min(WIDEST_BYTES / node_bytes);
        let roomy_slots = monitor.limits().memory().limit() / MEMORY_SHARE / node_bytes;
        while let Some(&Level { next, end, above, .. }) = self.levels.last() {
            if next == end {
                self.levels.pop();
                continue;
            }
            let depth = self.levels.len() - 1;
            monitor.descend(path.len() + depth)?;
            if self.kernel.is_goal(next) && !self.passes_goal {
                return Ok(Some(Probe::Found(self.solution(path))));
            }
            if abandon(monitor) {
                return Ok(None);
            }
            monitor.set_ahead(above);
            monitor.poll()?;
            self.passes_goal = false;

            let width = match self
                .reach(monitor)
                .map_or(Ahead::NotAsked, |reach| self.look_ahead(next, bound, reach, monitor))
            {
                Ahead::NotAsked => width(widest.min(roomy_slots.saturating_sub(end)), monitor),
                // Its siblings may still be refuted.
                Ahead::Open => 1,
                Ahead::Refuted { f } => {
                    self.next_bound = self.next_bound.min(f);
                    self.levels[depth].next += 1;
                    continue;
                }
            };
            let done = self.kernel.expand(next..end.min(next + width), end, bound, monitor)?;
            monitor.add(done.count);
            self.generated += done.count.generated;
            self.next_bound = self.next_bound.min(done.next_bound);
            let batch = next..next + done.count.expanded as usize;
            self.levels[depth] = Level { batch: next, next: batch.end, end, above };
            if let Some(order) = &mut self.order {
                order.record(&*self.kernel, [batch, end..end + done.kept], &|_| true);
            }
            if done.kept > 0 {
                let children = Level::new(end..end + done.kept, above + done.count);
                monitor.push(&mut self.levels, children)?;
            }
        }
        Ok(Some(Probe::Exhausted { next_bound: self.next_bound }))
    }

    /// Asks the look-ahead about the node in `slot`, if that is within its `reach`.
    #[inline(never)]
    fn look_ahead(
        &mut self,
        slot: usize,
        bound: Cost,
        reach: Cost,
        monitor: &mut Monitor,
    ) -> Ahead {
        let g = self.kernel.link(slot).g;
        let slack = bound.saturating_sub(g);
        // A look-ahead follows paths of any length, and cannot pause.
        let is_free =
            monitor.limits().depth().is_none() && monitor.expansions_left() >= MOST_NODES_AHEAD;
        // The start is left out, or the last iteration would be searched twice.
        if slack > reach || g == 0 || !is_free {
            return Ahead::NotAsked;
        }
        let Refutation { lower_bound, expanded, generated } =
            self.kernel.refute(slot, slack, MOST_NODES_AHEAD.min(monitor.nodes_left()));
        monitor.add(Count { expanded, generated });
        self.generated += generated;
        match generated {
            _ if lower_bound > slack => Ahead::Refuted { f: g.saturating_add(lower_bound) },
            0 => Ahead::NotAsked,
            _ => Ahead::Open,
        }
    }

    /// For each step of the path to the node that is next, from the last: the parent's level, its slot, and the move.
    fn steps(&self) -> impl Iterator<Item = (&Level, usize, Option<M>)> {
        let mut levels = self.levels.iter().rev();
        let mut slot = levels.next().map_or(0, |deepest| deepest.next);
        levels.map(move |level| {
            let link = self.kernel.link(slot);
            slot = level.batch + link.parent;
            (level, slot, link.last_move)
        })
    }

    /// The path to the goal that is next at the deepest level.
    fn solution(&self, path: &[M]) -> Solution<M> {
        let mut moves = Vec::with_capacity(path.len() + self.levels.len());
        moves.extend(self.steps().filter_map(|(.., mv)| mv).chain(path.iter().rev().copied()));
        moves.reverse();
        Solution::new(
            moves,
            self.kernel.link(self.levels.last().map_or(0, |deepest| deepest.next)).g,
        )
    }

    /// Takes the work to the right of the solution off the counts: the recursion would not have come to it, and
    /// published counts are the recursion's.
    fn take_back_work_ahead(&self, monitor: &mut Monitor) {
        for (level, parent, mv) in self.steps() {
            let mut ahead =
                Count { expanded: 0, generated: self.kernel.children_after(parent, mv.as_ref()) };
            for sibling in parent + 1..level.next {
                ahead.expanded += 1;
                ahead.generated += self.kernel.children_after(sibling, None);
            }
            monitor.take_back(ahead);
        }
    }
}

/// How many nodes to expand together: from 1 to `widest`.
#[inline]
fn width(widest: usize, monitor: &Monitor) -> usize {
    // Batches narrow again before a node limit, so as not to overshoot it.
    let nodes = monitor.count().generated.min(monitor.nodes_left());
    (1 + nodes / NODES_PER_WIDENING).min(monitor.widest_batch()).min(widest as u64).max(1) as usize
}
