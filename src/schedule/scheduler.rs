//! What all the instances of a solver share: the right to run, and the memory in their tables.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, Weak};

use super::plan::Tool;
use super::workload::Workload;
use crate::setup::Setup;
use crate::threads::lock;

#[derive(Default)]
pub(crate) struct Scheduler {
    /// Shared by the workers, unless one of them needs all the memory.
    gate: RwLock<()>,
    waiting_to_be_alone: AtomicUsize,
    /// The workers that are past the gate, and how many have ever passed it.
    inside: AtomicUsize,
    entries: AtomicU64,
    workloads: Mutex<Vec<Weak<Workload>>>,
}

/// A worker's right to search and build.
pub(super) struct Pass<'a> {
    scheduler: &'a Scheduler,
    shared: Option<RwLockReadGuard<'a, ()>>,
    alone: Option<RwLockWriteGuard<'a, ()>>,
}

/// A moment at which a worker was the only one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Solitude(u64);

impl Scheduler {
    /// The workload of a new puzzle.
    pub(crate) fn workload(&self) -> Arc<Workload> {
        let (workload, mut workloads) = (Arc::default(), lock(&self.workloads));
        if workloads.len() == workloads.capacity() {
            workloads.retain(|workload| workload.strong_count() > 0);
            let living = workloads.len();
            workloads.reserve(living);
        }
        workloads.push(Arc::downgrade(&workload));
        workload
    }

    pub(super) fn enter(&self) -> Pass<'_> {
        let shared = self.gate.read().unwrap_or_else(PoisonError::into_inner);
        self.count_entry();
        Pass { scheduler: self, shared: Some(shared), alone: None }
    }

    /// Waits until all other workers have finished their instances, and keeps them waiting.
    pub(super) fn enter_alone(&self) -> Pass<'_> {
        self.waiting_to_be_alone.fetch_add(1, SeqCst);
        let alone = self.gate.write().unwrap_or_else(PoisonError::into_inner);
        self.waiting_to_be_alone.fetch_sub(1, SeqCst);
        self.count_entry();
        Pass { scheduler: self, shared: None, alone: Some(alone) }
    }

    fn count_entry(&self) {
        self.inside.fetch_add(1, SeqCst);
        self.entries.fetch_add(1, SeqCst);
    }

    /// Whether a worker waits for the others to leave.
    pub(super) fn is_wanted_alone(&self) -> bool {
        self.waiting_to_be_alone.load(SeqCst) > 0
    }

    /// `None` if the calling worker has company. Two equal results mean that it had none between.
    pub(super) fn solitude(&self) -> Option<Solitude> {
        let entries = self.entries.load(SeqCst);
        (self.inside.load(SeqCst) == 1).then_some(Solitude(entries))
    }

    /// Frees every tool that no search is using, but for those of `own` to `keep`. Gives the bytes.
    pub(super) fn free(&self, own: &Workload, keep: &dyn Fn(Tool) -> bool, setup: &Setup) -> usize {
        let before = setup.memory().available();
        let workloads: Vec<_> = lock(&self.workloads).iter().filter_map(Weak::upgrade).collect();
        for workload in workloads {
            workload.free(if std::ptr::eq(&raw const *workload, own) { keep } else { &|_| false });
        }
        setup.free_unused();
        setup.memory().available().saturating_sub(before)
    }
}

impl Pass<'_> {
    /// Lets the other workers go on.
    pub(super) fn share(mut self) -> Self {
        self.shared = self.alone.take().map(RwLockWriteGuard::downgrade).or(self.shared.take());
        self
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.scheduler.inside.fetch_sub(1, SeqCst);
    }
}
