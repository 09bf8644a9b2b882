//! The random numbers that the hash of a pattern is made of.

use itertools::Itertools;

use super::colouring::Colouring;
use super::rules::Orbit;
use crate::puzzle::Rng;

/// One choice of the numbers. A table takes the first under which its patterns have distinct keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Hashing {
    seed: u64,
    /// Keys have 64 bits, except in tests that make them coincide.
    unused_bits: u32,
}

impl Hashing {
    pub const FIRST: Self = Self { seed: 0, unused_bits: 0 };

    #[cfg(test)]
    pub fn of_bits(bits: u32) -> Self {
        Self { seed: 0, unused_bits: 64 - bits }
    }

    pub fn next(self) -> Self {
        Self { seed: self.seed + 1, unused_bits: self.unused_bits.saturating_sub(1) }
    }

    /// What a slot adds to the key if it shows `colour`.
    pub fn number(self, slot: usize, colour: usize) -> u64 {
        Rng::new(self.seed << 32 | (slot << 16 | colour) as u64).next_u64() << self.unused_bits
    }
}

/// The commonest colour of `orbit`. It adds nothing to a key, so a key for the inverse of a few pieces has few terms.
pub(super) fn background(pattern: &Colouring, orbit: &Orbit) -> usize {
    let colours = orbit.points.iter().map(|&point| pattern.of(point)).sorted_unstable();
    colours.dedup_with_count().max().map_or(0, |(_, colour)| colour)
}
