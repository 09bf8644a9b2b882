//! A table of exact distances while it is being built.

use crate::limits::Memory;
use crate::pdb::buffer::{Buffer, BufferMut};
use crate::{Cost, Reason};

/// The size of one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Byte,
    Word,
}

/// Each entry holds its distance with the bits inverted. Zeroed memory then means "not reached", pages that stay
/// zero cost nothing, and the better of two entries is the greater.
pub(super) struct Distances {
    /// Exactly one of these two is in use. The bytes are padded to whole words, which the builder scans.
    pub bytes: BufferMut,
    words: BufferMut,
    len: usize,
}

impl Distances {
    /// `len` entries, none of them reached.
    pub fn new(len: usize, width: Width, memory: &Memory) -> Result<Self, Reason> {
        let buffer = |words: usize| BufferMut::zeroed(words.saturating_mul(8), memory);
        let (bytes, words) = match width {
            Width::Byte => (buffer(len.div_ceil(8))?, buffer(0)?),
            Width::Word => (buffer(0)?, buffer(len)?),
        };
        Ok(Self { bytes, words, len })
    }

    /// The entries, if they are words.
    pub fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.words)
    }

    /// Lowers every entry to at most `distance`, the unreached ones too.
    pub fn cap(&mut self, distance: Cost) {
        let cap = !(distance.min(254) as u8);
        self.bytes.iter_mut().for_each(|entry| *entry = cap.max(*entry));
        self.words_mut().iter_mut().for_each(|entry| *entry = (*entry).max(!distance));
    }

    /// A table of `len` entries. Each is the least of the distances whose indices are equal modulo `len`.
    pub fn fold(mut self, len: usize, memory: &Memory) -> Result<Self, Reason> {
        fn keep_best<T: Copy + Ord>(folded: &mut [T], all: &[T]) {
            for part in all.chunks(folded.len()) {
                folded.iter_mut().zip(part).for_each(|(best, &entry)| *best = entry.max(*best));
            }
        }
        if len == self.len {
            return Ok(self);
        }
        let width = if self.words.is_empty() { Width::Byte } else { Width::Word };
        let mut folded = Self::new(len, width, memory)?;
        match width {
            Width::Byte => keep_best(&mut folded.bytes[..len], &self.bytes[..self.len]),
            Width::Word => keep_best(folded.words_mut(), self.words_mut()),
        }
        Ok(folded)
    }

    /// The bytes and the words, as the cache stores them.
    pub fn freeze(mut self) -> Result<[Buffer; 2], Reason> {
        if cfg!(target_endian = "big") {
            self.words_mut().iter_mut().for_each(|word| *word = word.to_le());
        }
        Ok([self.bytes.freeze()?, self.words.freeze()?])
    }
}
