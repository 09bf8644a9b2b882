//! Cores shared between instances and the threads within one.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A number of cores, and how many are busy. Clones share the count.
///
/// Threads that solve different instances each [`occupy`](Self::occupy) one. A parallel engine
/// takes only those left idle, so many easy instances and one hard one both fill the machine.
#[derive(Clone, Debug)]
pub struct Cores {
    total: usize,
    busy: Arc<AtomicUsize>,
}

impl Cores {
    /// Creates `total` idle cores, or one if `total` is 0.
    pub fn new(total: usize) -> Self {
        Self { total: total.max(1), busy: Arc::default() }
    }

    /// Every core that this process may use. Under Slurm, this is at most the task's allocation.
    pub fn all() -> Self {
        let allotted = super::machine::slurm_cores().map_or(usize::MAX, |cores| cores as usize);
        Self::new(std::thread::available_parallelism().map_or(1, NonZero::get).min(allotted))
    }

    /// The number of cores, busy or idle.
    #[inline]
    pub fn total(&self) -> usize {
        self.total
    }

    /// Marks the calling thread's core as busy.
    pub fn occupy(&self) -> Core<'_> {
        self.busy.fetch_add(1, Ordering::Relaxed);
        Core(&self.busy)
    }

    /// An idle core for an extra thread, if there is one.
    pub fn take_idle(&self) -> Option<Core<'_>> {
        let take = |busy| (busy < self.total).then_some(busy + 1);
        self.busy.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).ok()?;
        Some(Core(&self.busy))
    }
}

/// One core.
impl Default for Cores {
    fn default() -> Self {
        Self::new(1)
    }
}

/// A busy core, idle again when this is dropped.
#[derive(Debug)]
#[must_use]
pub struct Core<'a>(&'a AtomicUsize);

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}
