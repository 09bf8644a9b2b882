//! Nodes counted by one thread, or by several together.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub expanded: u64,
    pub generated: u64,
}

impl Count {
    pub(super) const MAX: Self = Self { expanded: u64::MAX, generated: u64::MAX };

    /// Both together: a measure that every expansion adds to.
    #[inline(always)]
    pub(crate) fn sum(self) -> u64 {
        self.expanded + self.generated
    }
}

/// The count of all threads of a search.
pub(crate) struct SharedCount {
    expanded: AtomicU64,
    generated: AtomicU64,
}

impl SharedCount {
    pub(crate) fn new(count: Count) -> Self {
        Self { expanded: count.expanded.into(), generated: count.generated.into() }
    }

    /// Adds the change from `before` to `now`, which may be negative, and gives the total.
    pub(super) fn add(&self, before: Count, now: Count) -> Count {
        let add = |total: &AtomicU64, before: u64, now: u64| {
            let change = now.wrapping_sub(before);
            total.fetch_add(change, Relaxed).wrapping_add(change)
        };
        Count {
            expanded: add(&self.expanded, before.expanded, now.expanded),
            generated: add(&self.generated, before.generated, now.generated),
        }
    }

    pub(super) fn total(&self) -> Count {
        Count { expanded: self.expanded.load(Relaxed), generated: self.generated.load(Relaxed) }
    }
}
