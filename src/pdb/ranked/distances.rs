//! How a table lies in memory.

use std::ops::Range;

use itertools::Itertools;

use crate::limits::{Memory, Reservation};
use crate::{Cost, Reason, UNREACHABLE, hardware};

/// The size of one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    Byte = 1,
    Word = 8,
}

/// Entries hold the complement of the distance. Fresh, zeroed memory then means "not reached",
/// pages that stay so cost nothing, and the better of two entries is the greater.
#[derive(Debug)]
pub(crate) struct Distances {
    /// Exactly one of these two is in use. Bytes come eight to a word, for the builder's sake.
    bytes: Vec<u64>,
    words: Vec<u64>,
    len: usize,
    _reservation: Reservation,
}

impl Distances {
    /// `len` entries, none reached.
    pub(crate) fn new(len: usize, width: Width, memory: &Memory) -> Result<Self, Reason> {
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
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn width(&self) -> Width {
        if self.words.is_empty() { Width::Byte } else { Width::Word }
    }

    pub(crate) fn words(&self) -> &[u64] {
        if self.words.is_empty() { &self.bytes } else { &self.words }
    }

    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        if self.words.is_empty() { &mut self.bytes } else { &mut self.words }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Cost {
        match bytemuck::must_cast_slice::<u64, u8>(&self.bytes).get(index) {
            Some(&entry) if entry != 0 => Cost::from(!entry),
            _ => self.get_wide(index),
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, index: usize) {
        hardware::prefetch(bytemuck::must_cast_slice::<u64, u8>(&self.bytes), index);
    }

    #[cold]
    fn get_wide(&self, index: usize) -> Cost {
        assert!(index < self.len, "looked up index {index} in a table of {} entries", self.len);
        self.words.get(index).map_or(UNREACHABLE, |entry| !entry)
    }

    /// Each distance, ascending, with its number of entries.
    pub(super) fn histogram(&self) -> Vec<(Cost, u64)> {
        if self.width() == Width::Word {
            let counts = self.words.iter().map(|entry| !entry).counts().into_iter();
            return counts
                .map(|(distance, count)| (distance, count as u64))
                .sorted_unstable()
                .collect();
        }
        // Neighbours are often equal, and would wait for each other's sums in one row.
        let mut counts = [[0; 256]; 4];
        for (place, &entry) in self.entries_in_bytes().iter().enumerate() {
            counts[place % 4][usize::from(entry)] += 1;
        }
        let count = |entry: u8| counts.iter().map(|row| row[usize::from(entry)]).sum::<u64>();
        let all = (0..=u8::MAX).rev().map(|entry| (distance_of_byte(entry), count(entry)));
        all.filter(|&(_, count)| count > 0).collect()
    }

    /// Replaces `codes` by the `code` of each distance in `range`.
    pub(super) fn encode(
        &self,
        range: Range<usize>,
        code: &dyn Fn(Cost) -> u8,
        codes: &mut Vec<u8>,
    ) {
        codes.clear();
        if self.width() == Width::Word {
            return codes.extend(self.words[range].iter().map(|entry| code(!entry)));
        }
        let of_byte: [u8; 256] = std::array::from_fn(|entry| code(distance_of_byte(entry as u8)));
        codes.extend(
            self.entries_in_bytes()[range].iter().map(|&entry| of_byte[usize::from(entry)]),
        );
    }

    fn entries_in_bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.bytes)[..self.len]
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
    pub(crate) fn fold(self, len: usize, memory: &Memory) -> Result<Self, Reason> {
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
                self.entries_in_bytes(),
            ),
            Width::Word => keep_best(&mut folded.words, &self.words),
        }
        Ok(folded)
    }
}

fn distance_of_byte(entry: u8) -> Cost {
    if entry == 0 { UNREACHABLE } else { Cost::from(!entry) }
}
