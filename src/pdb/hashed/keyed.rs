//! Distances by key, with both in one word so that a look-up reads one cache line.

use crate::Reason;
use crate::limits::{Memory, Reservation};
use crate::store::Slots;

const FIRST_CAPACITY: usize = 256;

/// A key is not zero, and leaves its low 32 bits clear. A slot is a key plus its distance.
pub(crate) struct KeyedDistances {
    slots: Slots<u128>,
    len: usize,
    reservation: Reservation,
}

impl KeyedDistances {
    pub(crate) const DISTANCE_BITS: u32 = u32::BITS;

    pub(crate) fn new(memory: &Memory) -> Result<Self, Reason> {
        Self::with_room(0, memory)
    }

    /// A table that takes so many `keys` without growing.
    pub(crate) fn with_room(keys: usize, memory: &Memory) -> Result<Self, Reason> {
        let slots = (2 * keys).next_power_of_two().max(FIRST_CAPACITY);
        let reservation = memory.reserve(slots * size_of::<u128>())?;
        Ok(Self { slots: Slots::new(slots)?, len: 0, reservation })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Each key with its distance.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (u128, u32)> {
        self.slots
            .occupied()
            .map(|slot| (slot >> Self::DISTANCE_BITS << Self::DISTANCE_BITS, slot as u32))
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u128) {
        self.slots.prefetch(Self::hash(key));
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u128) -> Option<u32> {
        self.probe(key).1.map(|slot| slot as u32)
    }

    /// Stores `distance` if it is the least yet for `key`, and says whether it was.
    #[inline(always)]
    pub(crate) fn lower(&mut self, key: u128, distance: u32) -> Result<bool, Reason> {
        let (place, slot) = self.probe(key);
        if slot.is_some_and(|slot| slot as u32 <= distance) {
            return Ok(false);
        }
        self.slots.set(place, key | u128::from(distance));
        self.len += usize::from(slot.is_none());
        if 10 * self.len > 7 * self.slots.len() {
            self.grow()?;
        }
        Ok(true)
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Reason> {
        let bytes = self.slots.len() * size_of::<u128>();
        self.reservation.resize(3 * bytes)?;
        let mut larger = Slots::new(2 * self.slots.len())?;
        self.slots.occupied().for_each(|slot| larger.insert_new(Self::hash(slot), slot));
        self.slots = larger;
        self.reservation.resize(2 * bytes)
    }

    #[inline(always)]
    fn probe(&self, key: u128) -> (usize, Option<u128>) {
        self.slots.probe(Self::hash(key), |slot| (slot ^ key) >> Self::DISTANCE_BITS == 0)
    }

    /// The same for a key and for its slot.
    #[inline(always)]
    fn hash(key: u128) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let key = key >> Self::DISTANCE_BITS;
        let mixed = (key as u64).wrapping_mul(ODD);
        (mixed ^ mixed >> 32 ^ (key >> 64) as u64).wrapping_mul(ODD)
    }
}
