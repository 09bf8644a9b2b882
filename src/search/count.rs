//! Nodes counted by one thread, or by several together.

use std::ops::{Add, Sub};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub expanded: u64,
    pub generated: u64,
}

impl Count {
    pub(super) const MAX: Self = Self { expanded: u64::MAX, generated: u64::MAX };

    /// Expanded plus generated nodes. This grows with every expansion, even one that has no successors.
    #[inline(always)]
    pub(crate) fn sum(self) -> u64 {
        self.expanded + self.generated
    }
}

impl Add for Count {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            expanded: self.expanded + other.expanded,
            generated: self.generated + other.generated,
        }
    }
}

impl Sub for Count {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            expanded: self.expanded - other.expanded,
            generated: self.generated - other.generated,
        }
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

    /// Adds `more`, and gives the total.
    pub(super) fn add(&self, more: Count) -> Count {
        let expanded = self.expanded.fetch_add(more.expanded, Relaxed);
        more + Count { expanded, generated: self.generated.fetch_add(more.generated, Relaxed) }
    }

    pub(super) fn total(&self) -> Count {
        Count { expanded: self.expanded.load(Relaxed), generated: self.generated.load(Relaxed) }
    }
}
