//! How a table lies in memory.

use crate::limits::{Memory, Reservation};
use crate::{Cost, Reason, UNREACHABLE, hardware};

/// The size of one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Byte = 1,
    Word = 8,
}

/// Entries hold the complement of the distance. Fresh, zeroed memory then means "not reached",
/// pages that stay so cost nothing, and the better of two entries is the greater.
#[derive(Debug)]
pub(super) struct Distances {
    /// Exactly one of these two is in use. Bytes come eight to a word, for the builder's sake.
    bytes: Vec<u64>,
    words: Vec<u64>,
    len: usize,
    _reservation: Reservation,
}

impl Distances {
    /// `len` entries, none reached.
    pub(super) fn new(len: usize, width: Width, memory: &Memory) -> Result<Self, Reason> {
        let words = len.div_ceil(8 / width as usize);
        let reservation = memory.reserve(words.saturating_mul(8))?;
        Ok(Self::from_words(hardware::zeroed(words)?, len, width, reservation))
    }

    pub(super) fn from_words(
        words: Vec<u64>,
        len: usize,
        width: Width,
        reservation: Reservation,
    ) -> Self {
        let (bytes, words) = match width {
            Width::Byte => (words, Vec::new()),
            Width::Word => (Vec::new(), words),
        };
        Self { bytes, words, len, _reservation: reservation }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn width(&self) -> Width {
        if self.words.is_empty() { Width::Byte } else { Width::Word }
    }

    pub(super) fn words(&self) -> &[u64] {
        if self.words.is_empty() { &self.bytes } else { &self.words }
    }

    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        if self.words.is_empty() { &mut self.bytes } else { &mut self.words }
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Cost {
        match bytemuck::must_cast_slice::<u64, u8>(&self.bytes).get(index) {
            Some(&entry) if entry != 0 => Cost::from(!entry),
            _ => self.get_wide(index),
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, index: usize) {
        hardware::prefetch(bytemuck::must_cast_slice::<u64, u8>(&self.bytes), index);
    }

    #[cold]
    fn get_wide(&self, index: usize) -> Cost {
        assert!(index < self.len, "looked up index {index} in a table of {} entries", self.len);
        self.words.get(index).map_or(UNREACHABLE, |entry| !entry)
    }

    /// Lowers every entry to at most `distance`, the unreached ones too.
    pub(super) fn cap(&mut self, distance: Cost) {
        let cap = !(distance.min(254) as u8);
        for entry in bytemuck::cast_slice_mut::<u64, u8>(&mut self.bytes) {
            *entry = cap.max(*entry);
        }
        self.words.iter_mut().for_each(|entry| *entry = (*entry).max(!distance));
    }

    /// The table of `len` entries, each the least of those whose index is equal modulo `len`.
    pub(super) fn fold(self, len: usize, memory: &Memory) -> Result<Self, Reason> {
        fn keep_best<T: Copy + Ord>(folded: &mut [T], all: &[T]) {
            for part in all.chunks(folded.len()) {
                folded.iter_mut().zip(part).for_each(|(best, &entry)| *best = entry.max(*best));
            }
        }
        if len == self.len {
            return Ok(self);
        }
        let mut folded = Self::new(len, self.width(), memory)?;
        match self.width() {
            Width::Byte => keep_best::<u8>(
                &mut bytemuck::cast_slice_mut(&mut folded.bytes)[..len],
                &bytemuck::cast_slice(&self.bytes)[..self.len],
            ),
            Width::Word => keep_best(&mut folded.words, &self.words),
        }
        Ok(folded)
    }
}
