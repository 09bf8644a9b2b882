//! Lets one of the workers that share a memory budget run alone.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use crate::limits::Cancel;
use crate::threads::{lock, wait_briefly};

/// Lets in any number of workers, or one alone. It is no `RwLock`, whose waits cannot be cancelled.
///
/// The counts change only under the lock, but are read without it before each instance.
#[derive(Default)]
pub(super) struct Gate {
    is_held_alone: Mutex<bool>,
    changed: Condvar,
    inside: AtomicUsize,
    waiting_to_be_alone: AtomicUsize,
    /// How many permits it has ever given.
    entries: AtomicU64,
}

/// A worker's right to search and build.
pub(super) struct Permit {
    gate: Arc<Gate>,
    is_alone: bool,
}

/// A moment at which a worker was the only one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct AloneSince(u64);

impl Gate {
    /// Waits while a worker is alone or wants to be. Cancelled work is let in, to stop at once.
    pub(super) fn enter(self: &Arc<Self>, cancel: &Cancel) -> Permit {
        let mut is_held = lock(&self.is_held_alone);
        while (*is_held || self.is_wanted_alone()) && !cancel.is_cancelled() {
            is_held = wait_briefly(&self.changed, is_held);
        }
        self.admit(is_held, false)
    }

    /// Waits until all other workers have finished their instances, and keeps them waiting.
    /// `None` if that is cancelled.
    pub(super) fn enter_alone(self: &Arc<Self>, cancel: &Cancel) -> Option<Permit> {
        let mut is_held = lock(&self.is_held_alone);
        self.waiting_to_be_alone.fetch_add(1, SeqCst);
        while self.inside.load(SeqCst) > 0 && !cancel.is_cancelled() {
            is_held = wait_briefly(&self.changed, is_held);
        }
        self.waiting_to_be_alone.fetch_sub(1, SeqCst);
        (!cancel.is_cancelled()).then(|| self.admit(is_held, true))
    }

    /// Whether a worker waits for the others to leave.
    pub(super) fn is_wanted_alone(&self) -> bool {
        self.waiting_to_be_alone.load(SeqCst) > 0
    }

    /// `None` if other workers are running. Two equal results mean that none ran in between.
    pub(super) fn alone_since(&self) -> Option<AloneSince> {
        let entries = self.entries.load(SeqCst);
        (self.inside.load(SeqCst) == 1).then_some(AloneSince(entries))
    }

    fn admit(self: &Arc<Self>, mut is_held: MutexGuard<bool>, is_alone: bool) -> Permit {
        *is_held |= is_alone;
        self.inside.fetch_add(1, SeqCst);
        self.entries.fetch_add(1, SeqCst);
        Permit { gate: Arc::clone(self), is_alone }
    }
}

impl Permit {
    /// Lets the other workers go on.
    pub(super) fn share(&mut self) {
        if std::mem::take(&mut self.is_alone) {
            *lock(&self.gate.is_held_alone) = false;
            self.gate.changed.notify_all();
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.share();
        let _locked = lock(&self.gate.is_held_alone);
        self.gate.inside.fetch_sub(1, SeqCst);
        if self.gate.is_wanted_alone() {
            self.gate.changed.notify_all();
        }
    }
}
