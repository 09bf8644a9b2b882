//! States stored once, behind small ids.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Index;

use foldhash::fast::FixedState;

use super::slots::Slots;
use crate::limits::{Budget, push};
use crate::{Puzzle, Reason, hardware};

/// A state's place in a [`StateStore`]. Ids count from 0 in order of insertion.
pub type Id = u32;

/// A set of states that numbers them. Index it by an [`Id`] to get the state back.
pub struct StateStore<'p, P: Puzzle> {
    puzzle: &'p P,
    states: Vec<P::State>,
    /// The bits that can number a slot hold the id plus one. The bits above hold a tag from the
    /// hash, to spare comparing states.
    slots: Slots<u32>,
}

impl<'p, P: Puzzle> StateStore<'p, P> {
    /// An empty store for the states of `puzzle`.
    pub fn new(puzzle: &'p P) -> Self {
        Self { puzzle, states: Vec::new(), slots: Slots::none() }
    }

    /// The number of states.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Whether there is no state.
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// The id of `state`, if it is stored.
    #[inline(always)]
    pub fn find(&self, state: &P::State) -> Option<Id> {
        if self.slots.len() == 0 { None } else { self.probe(state, Self::hash(state)).1 }
    }

    /// The id of `state`, and whether it is new.
    ///
    /// # Errors
    /// The reason why `budget` does not let the store grow. After that, states can still be had
    /// by their ids, but may no longer be found; insert no more.
    #[inline(always)]
    pub fn insert(
        &mut self,
        state: P::State,
        budget: &mut dyn Budget,
    ) -> Result<(Id, bool), Reason> {
        if self.len() >= self.slots.len() / 8 * 5 {
            self.grow(budget)?;
        }
        let hash = Self::hash(&state);
        let place = match self.probe(&state, hash) {
            (_, Some(id)) => return Ok((id, false)),
            (vacancy, None) => vacancy,
        };
        let (id, heap_bytes) = (self.len() as Id, self.puzzle.heap_bytes(&state));
        if heap_bytes > 0 {
            budget.reserve(heap_bytes)?;
        }
        push(&mut self.states, state, budget)?;
        self.slots.set(place, hash as u32 & !self.id_bits() | (id + 1));
        Ok((id, true))
    }

    /// Starts loading the slot of `state`, which will be inserted or looked up soon.
    #[inline(always)]
    pub fn prefetch(&self, state: &P::State) {
        self.slots.prefetch(Self::hash(state));
    }

    /// After [`prefetch`](Self::prefetch), starts loading the state that `state` is compared with.
    /// The store must not be empty.
    #[inline(always)]
    pub(crate) fn prefetch_stored(&self, state: &P::State) {
        let hash = Self::hash(state);
        if let (_, Some(slot)) = self.slots.probe(hash, |slot| self.has_tag(slot, hash)) {
            hardware::prefetch(&self.states, self.id_in(slot) as usize);
        }
    }

    pub(super) fn replace_by(&mut self, other: StateStore<P>) {
        (self.states, self.slots) = (other.states, other.slots);
    }

    pub(super) fn puzzle(&self) -> &'p P {
        self.puzzle
    }

    #[inline(always)]
    fn hash(state: &P::State) -> u64 {
        FixedState::default().hash_one(state)
    }

    #[inline(always)]
    fn id_bits(&self) -> u32 {
        self.slots.len().wrapping_sub(1) as u32
    }

    #[inline(always)]
    fn id_in(&self, slot: u32) -> Id {
        (slot & self.id_bits()) - 1
    }

    #[inline(always)]
    fn has_tag(&self, slot: u32, hash: u64) -> bool {
        (slot ^ hash as u32) & !self.id_bits() == 0
    }

    /// The place where `state` is or belongs, and its id if it is there.
    #[inline(always)]
    fn probe(&self, state: &P::State, hash: u64) -> (usize, Option<Id>) {
        let is_match = |slot| self.has_tag(slot, hash) && self[self.id_in(slot)] == *state;
        let (place, slot) = self.slots.probe(hash, is_match);
        (place, slot.map(|slot| self.id_in(slot)))
    }

    /// Rebuilds the table from the states, so the old one can be freed before the new is made.
    #[cold]
    fn grow(&mut self, budget: &mut dyn Budget) -> Result<(), Reason> {
        const LOOKAHEAD: usize = 16;
        let size = (self.slots.len() * 2).max(256);
        u32::try_from(size - 1).map_err(|_| Reason::Memory)?;
        budget.reserve((size - self.slots.len()) * size_of::<u32>())?;
        self.slots = Slots::none();
        self.slots = Slots::new(size)?;
        for (id, state) in (0..).zip(&self.states) {
            if let Some(later) = self.states.get(id as usize + LOOKAHEAD) {
                self.prefetch(later);
            }
            if (id + 1) % (1 << 20) == 0 {
                budget.check()?;
            }
            let hash = Self::hash(state);
            self.slots.insert_new(hash, hash as u32 & !self.id_bits() | (id + 1));
        }
        Ok(())
    }
}

impl<P: Puzzle> Index<Id> for StateStore<'_, P> {
    type Output = P::State;

    #[inline(always)]
    fn index(&self, id: Id) -> &P::State {
        &self.states[id as usize]
    }
}

impl<P: Puzzle> fmt::Debug for StateStore<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateStore").field("len", &self.len()).finish_non_exhaustive()
    }
}
