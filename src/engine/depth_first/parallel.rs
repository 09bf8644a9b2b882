//! One iteration of IDA*, split into subtrees for one thread or several.
//!
//! The threads take the [`Subtrees`] in turn, and a subtree's number here is its turn. The answer is that of the first
//! subtree to hold one, whichever thread finds an answer soonest, so it does not depend on the number of threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::bounded::DepthFirst;
use super::subtrees::Subtrees;
use crate::engine::kernel::{Probe, TreeKernel};
use crate::limits::Usage;
use crate::search::{Monitor, SharedCount, Solution};
use crate::threads::{join, lock};
use crate::{Cost, Reason, UNREACHABLE};

/// A thread is not worth starting if a pause is due within this many nodes.
const NODES_PER_THREAD: u64 = 10_000;

pub(super) struct SplitIteration<'a, M: Copy> {
    bound: Cost,
    pub subtrees: Subtrees<M>,
    next_subtree: AtomicUsize,
    next_bound: AtomicU64,
    /// The first subtree known to end the search. Those after it no longer matter.
    last_needed: AtomicUsize,
    /// The first subtree with a solution, and the first that met a limit.
    solved: Mutex<Option<(usize, Solution<M>)>>,
    stopped: Mutex<Option<(usize, Reason)>>,
    /// The subtrees that a pause interrupted.
    paused: Mutex<Vec<Paused<'a, M>>>,
}

struct Paused<'a, M: Copy> {
    subtree: usize,
    search: DepthFirst<'a, M>,
    memory: Usage,
}

impl<'a, M: Copy + Ord + Send + Sync> SplitIteration<'a, M> {
    pub(crate) fn new(bound: Cost, subtrees: Subtrees<M>) -> Self {
        Self {
            bound,
            subtrees,
            next_subtree: AtomicUsize::new(0),
            next_bound: AtomicU64::new(UNREACHABLE),
            last_needed: AtomicUsize::new(usize::MAX),
            solved: Mutex::new(None),
            stopped: Mutex::new(None),
            paused: Mutex::default(),
        }
    }

    /// Searches on, from the start or from a pause.
    pub(crate) fn resume(
        &mut self,
        kernel: &mut (dyn TreeKernel<'a, M> + 'a),
        monitor: &mut Monitor,
    ) -> Result<Probe<M>, Reason> {
        self.subtrees.cut(kernel, self.bound, monitor)?;
        let (this, kernel) = (&*self, &*kernel);
        on_idle_cores(monitor, &|monitor, recruit| this.work(kernel, monitor, recruit));

        let last_needed = self.last_needed.load(Relaxed);
        if let Some(solution) = self.best() {
            monitor.found_solution(solution.cost());
        }
        if lock(&self.paused).iter().any(|paused| paused.subtree < last_needed) {
            return Err(Reason::Paused);
        }
        if let Some((_, reason)) = lock(&self.stopped).filter(|&(first, _)| first == last_needed) {
            return Err(reason);
        }
        let next_bound = self.next_bound.load(Relaxed).min(self.subtrees.next_bound);
        Ok(self.best().map_or(Probe::Exhausted { next_bound }, Probe::Found))
    }

    pub(crate) fn best(&self) -> Option<Solution<M>> {
        lock(&self.solved).as_ref().map(|(_, solution)| solution.clone())
    }

    /// Searches subtrees until none is left that matters, or until a pause.
    fn work(
        &self,
        kernel: &dyn TreeKernel<'a, M>,
        monitor: &mut Monitor,
        recruit: &mut dyn FnMut(),
    ) {
        let mut search = DepthFirst::new(kernel.fork(), None);
        search.allow_look_ahead();
        loop {
            let subtree = match lock(&self.paused).pop() {
                Some(paused) => {
                    search = paused.search;
                    monitor.swap_memory(paused.memory);
                    paused.subtree
                }
                None => self.next_subtree.fetch_add(1, Relaxed),
            };
            let is_needless = || subtree > self.last_needed.load(Relaxed);
            let Some(path) = self.subtrees.path(subtree) else { return };
            if is_needless() && !search.is_paused() {
                return;
            }
            recruit();
            match search.search(path, self.bound, monitor, &|_| is_needless()) {
                Ok(None) => {}
                Ok(Some(Probe::Exhausted { next_bound })) => {
                    self.next_bound.fetch_min(next_bound, Relaxed);
                    self.subtrees.set_size(subtree, search.generated);
                }
                Ok(Some(Probe::Found(solution))) => self.end(&self.solved, subtree, solution),
                Err(Reason::Paused) => {
                    let memory = monitor.swap_memory(Usage::default());
                    return lock(&self.paused).push(Paused { subtree, search, memory });
                }
                Err(reason) => self.end(&self.stopped, subtree, reason),
            }
        }
    }

    fn end<T>(&self, first: &Mutex<Option<(usize, T)>>, subtree: usize, ending: T) {
        self.last_needed.fetch_min(subtree, Relaxed);
        let mut first = lock(first);
        if first.as_ref().is_none_or(|&(earlier, _)| subtree < earlier) {
            *first = Some((subtree, ending));
        }
    }
}

/// One thread's work. It calls its second argument before each piece.
type Work<'a> = dyn Fn(&mut Monitor, &mut dyn FnMut()) + Sync + 'a;

/// Runs `work` on this thread, and on each core that is or falls idle.
///
/// These threads come from no pool, whose size would be fixed: other instances are solved
/// meanwhile, and give up their cores one at a time.
fn on_idle_cores(monitor: &mut Monitor, work: &Work) {
    let (cores, total) = (monitor.limits().cores(), SharedCount::new(monitor.count()));
    let wanted = if monitor.until_pause() < NODES_PER_THREAD { 0 } else { cores.total() - 1 };
    let bytes = thread::scope(|scope| {
        let (mut leader, mut helpers) = (monitor.fork(&total, true), Vec::new());
        work(&mut leader, &mut || {
            while helpers.len() < wanted
                && let Some(core) = cores.take_idle()
            {
                let mut helper = monitor.fork(&total, false);
                let spawned = thread::Builder::new().spawn_scoped(scope, move || {
                    work(&mut helper, &mut || ());
                    drop(core);
                    helper.leave()
                });
                let Ok(handle) = spawned else { break };
                helpers.push(handle);
            }
        });
        leader.leave() + helpers.into_iter().map(join).sum::<usize>()
    });
    monitor.join(&total, bytes);
}
