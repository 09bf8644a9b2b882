//! A fast ranking of whole stacks, for counting them by distance.
//!
//! A rank has one digit for each place: the number of larger pancakes above that place, with the weight `place!`.
//! A flip changes only the low digits, so a short flip leads to an entry that is near in memory.

use itertools::Itertools;

use super::Pancake;
use crate::Cost;
use crate::heuristic::Abstraction;
use crate::puzzle::permutation;
use crate::puzzle::permutation::{FACTORIALS, inversion_rank};

/// With a byte for each pancake, a stack of this height fills 128 bits.
const TALLEST: usize = 16;
/// Whatever depends only on this many pancakes at the top is computed ahead and looked up.
const TOP: usize = 8;
const LOW_BITS: u128 = u128::MAX / 0xff;

pub(crate) struct Stacks {
    height: usize,
    /// Indexed by the rank of the top pancakes.
    tops: Vec<Top>,
}

#[derive(Clone, Copy)]
struct Top {
    /// The sizes, as if there were no other pancakes, and how many larger ones lie below each.
    sizes: u64,
    larger_below: u64,
    /// Its rank after a flip of 2, 3 and so on.
    flipped: [u16; TOP - 1],
}

impl Pancake {
    /// How many stacks there are, roughly.
    pub(crate) fn states(self) -> f64 {
        permutation::count(self.height.into())
    }
}

impl Stacks {
    /// `None` for over 16 pancakes.
    pub(crate) fn new(puzzle: Pancake) -> Option<Self> {
        let height = Some(usize::from(puzzle.height)).filter(|&height| height <= TALLEST)?;
        let (top, blank) = (height.min(TOP), Top { sizes: 0, larger_below: 0, flipped: [0; _] });
        let mut tops = vec![blank; FACTORIALS[top] as usize];
        for mut order in (0..top as u8).permutations(top) {
            let entry = &mut tops[inversion_rank(&order)];
            for (place, &size) in order.iter().enumerate() {
                let larger = order[place..].iter().filter(|&&below| below > size).count();
                entry.sizes |= u64::from(size) << (8 * place);
                entry.larger_below |= (larger as u64) << (8 * place);
            }
            for flip in 2..=top {
                order[..flip].reverse();
                entry.flipped[flip - 2] = inversion_rank(&order) as u16;
                order[..flip].reverse();
            }
        }
        Some(Self { height, tops })
    }
}

impl Abstraction for Stacks {
    type Pattern = usize;

    fn key(&self) -> String {
        format!("stacks of {} pancakes", self.height)
    }

    fn size(&self) -> usize {
        FACTORIALS[self.height] as usize
    }

    fn rank(&self, &rank: &usize) -> usize {
        rank
    }

    fn unrank(&self, rank: usize) -> usize {
        rank
    }

    fn goals(&self) -> impl IntoIterator<Item = usize> {
        [0]
    }

    #[inline(always)]
    fn predecessors(&self, &rank: &usize, mut visit: impl FnMut(usize, Cost)) {
        const TOPS: usize = FACTORIALS[TOP] as usize;
        let (mut rest, top) = (rank / TOPS, &self.tops[rank % TOPS]);
        for &flipped in &top.flipped[..self.height.min(TOP) - 1] {
            visit(rest * TOPS + usize::from(flipped), 1);
        }
        // The lower pancakes are added one at a time, and each gives the rank after one more flip.
        let (mut sizes, mut larger_below) = (u128::from(top.sizes), u128::from(top.larger_below));
        for place in TOP..self.height {
            let size = (place - rest % (place + 1)) as u128;
            rest /= place + 1;
            let above = LOW_BITS >> (8 * (TALLEST - place));
            let is_larger = ((sizes | LOW_BITS << 7) - size * LOW_BITS) >> 7 & above;
            sizes += is_larger | size << (8 * place);
            larger_below += is_larger ^ above;
            // After a flip, the pancakes that were below this one are above it.
            let digits = larger_below.to_le_bytes();
            let low: u64 =
                (0..place).map(|at| u64::from(digits[at]) * FACTORIALS[place - at]).sum();
            visit(rest * FACTORIALS[place + 1] as usize + low as usize, 1);
        }
    }

    fn is_undirected(&self) -> bool {
        true
    }
}
