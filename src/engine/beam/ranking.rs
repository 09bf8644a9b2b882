//! The children of a beam's layer, best first.

use crate::engine::kernel::Place;
use crate::{Reason, hardware};

/// Multiplying by the first scrambles a number, and multiplying by the second undoes that.
const SCATTER: u32 = 0x9e37_79b1;
const GATHER: u32 = 0x0e8b_2f51;

/// Takes children in order of rank, and sorts only as many as are needed.
#[derive(Default)]
pub(super) struct Ranking {
    /// Each key has the bits of a child's rank in its upper half, and its scrambled number in the
    /// lower. So ties fall at
    /// random, which keeps a beam more varied than move order would.
    keys: Vec<u64>,
    taken: usize,
    /// A child's number is its offset in so many bits, below its block.
    offset_bits: u32,
    /// A bit for each number.
    marks: Vec<u64>,
}

impl Ranking {
    /// Begins with the children that have a finite rank. Those are given for each block.
    pub(crate) fn begin(&mut self, ranks: &[&[f32]]) -> Result<(), Reason> {
        let most = ranks.iter().map(|ranks| ranks.len()).max().unwrap_or(0);
        (self.offset_bits, self.taken) = (most.next_power_of_two().ilog2(), 0);
        let numbers = u32::try_from(ranks.len() << self.offset_bits).map_err(|_| Reason::Memory)?;
        self.marks.clear();
        self.marks.resize(numbers as usize / 64 + 1, 0);
        self.keys.clear();
        for (block, ranks) in (0_u32..).zip(ranks) {
            let (first, done) = (block << self.offset_bits, self.keys.len());
            let key = |(offset, rank): (usize, &f32)| {
                u64::from(rank.max(0.0).to_bits()) << 32
                    | u64::from((first + offset as u32).wrapping_mul(SCATTER))
            };
            self.keys.extend(ranks.iter().enumerate().map(key));
            if ranks.contains(&f32::INFINITY) {
                let finite = hardware::sift(&mut self.keys[done..], |key| {
                    key >> 32 < f32::INFINITY.to_bits().into()
                });
                self.keys.truncate(done + finite);
            }
        }
        Ok(())
    }

    /// How many are yet to be taken.
    pub(crate) fn len(&self) -> usize {
        self.keys.len() - self.taken
    }

    /// Visits the best `count` in the order of their places. Call it once, and first.
    #[inline(always)]
    pub(super) fn visit_best(&mut self, count: usize, mut visit: impl FnMut(Place)) {
        for index in self.take(count) {
            let number = number(self.keys[index]);
            self.marks[number as usize / 64] |= 1 << (number % 64);
        }
        for (first, mut word) in (0..).step_by(64).zip(self.marks.iter().copied()) {
            while word != 0 {
                visit(self.place(first + word.trailing_zeros()));
                word &= word - 1;
            }
        }
    }

    /// The best `count` of the rest, best first.
    pub(super) fn next_best(&mut self, count: usize) -> impl Iterator<Item = Place> {
        let taken = self.take(count);
        self.keys[taken.clone()].sort_unstable();
        self.keys[taken].iter().map(|&key| self.place(number(key)))
    }

    fn take(&mut self, count: usize) -> std::ops::Range<usize> {
        let (first, count) = (self.taken, count.min(self.len()));
        if count < self.len() {
            self.keys[first..].select_nth_unstable(count);
        }
        self.taken += count;
        first..self.taken
    }

    #[inline(always)]
    fn place(&self, number: u32) -> Place {
        Place {
            block: number >> self.offset_bits,
            offset: number & !(u32::MAX << self.offset_bits),
        }
    }
}

#[inline(always)]
fn number(key: u64) -> u32 {
    (key as u32).wrapping_mul(GATHER)
}
