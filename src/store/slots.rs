//! The crate's own hash table: linear probing over slots of one word.
//!
//! It is not `hashbrown`'s, so that probes can be prefetched: in a large search the cache miss is
//! most of a node's cost.

use bytemuck::Zeroable;

use crate::{Reason, hardware};

/// A table whose length is a power of two, in which zero marks an empty slot. The owner decides what a slot holds, and
/// must keep some slots empty.
pub(crate) struct Slots<T> {
    slots: Vec<T>,
    /// A probe starts at the index given by the hash's top bits, so that growing walks both tables in order.
    shift: u32,
}

impl<T: Zeroable + Copy + Eq> Slots<T> {
    /// No slots, and so nothing to probe.
    pub(crate) fn none() -> Self {
        Self { slots: Vec::new(), shift: u64::BITS - 1 }
    }

    /// `len` empty slots: a power of two, from 2.
    pub(crate) fn new(len: usize) -> Result<Self, Reason> {
        Ok(Self { slots: hardware::zeroed(len)?, shift: u64::BITS - len.ilog2() })
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    /// The slots that are not empty.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = T> {
        self.slots.iter().copied().filter(|&slot| slot != T::zeroed())
    }

    /// Starts loading the slot where a probe for `hash` begins.
    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        hardware::prefetch(&self.slots, (hash >> self.shift) as usize);
    }

    /// Probes for `hash`. Returns the index of the first slot that is empty or matches, and the slot if it matches.
    #[inline(always)]
    pub(crate) fn probe(&self, hash: u64, is_match: impl Fn(T) -> bool) -> (usize, Option<T>) {
        let mut place = (hash >> self.shift) as usize;
        loop {
            let slot = self.slots[place];
            if slot == T::zeroed() {
                return (place, None);
            }
            if is_match(slot) {
                return (place, Some(slot));
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, place: usize, slot: T) {
        self.slots[place] = slot;
    }

    /// Adds a slot that matches no other.
    #[inline(always)]
    pub(crate) fn insert_new(&mut self, hash: u64, slot: T) {
        self.set(self.probe(hash, |_| false).0, slot);
    }
}
