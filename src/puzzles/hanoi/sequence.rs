//! The precondition and effect of a sequence of transfers, for learned move pruning.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Hanoi, Transfer};
use crate::Cost;
use crate::puzzle::Composable;

/// A disc is named by where it lay at the start: `DEPTH * peg + the number above it`.
const DEPTH: u8 = 8;
type Discs = u32;

/// A peg after the sequence: the discs that were put on it, bottom first, and the topmost of its original discs
/// that is still there.
type Peg = (SmallVec<[u8; 8]>, u8);

/// Where the discs end up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement([Peg; 4]);

/// A sequence of transfers, applied to discs whose sizes are unknown.
#[derive(Clone, Debug)]
pub struct Transfers {
    pegs: [Peg; 4],
    /// The discs that were moved, and so must exist.
    moved: Discs,
    /// For each disc, the discs that must be larger than it or not exist.
    larger: [Discs; 4 * DEPTH as usize],
}

impl Transfers {
    fn top(&self, peg: usize) -> u8 {
        let (arrivals, own) = &self.pegs[peg];
        *arrivals.last().unwrap_or(own)
    }
}

impl Composable for Hanoi {
    type Sequence = Transfers;
    type Effect = Arrangement;

    fn alphabet(&self) -> Vec<Transfer> {
        let pairs = (0..4).cartesian_product(0..4).filter(|(from, to)| from != to);
        pairs.map(|(from, to)| Transfer::between(from, to)).collect()
    }

    #[inline(always)]
    fn letter(&self, transfer: Transfer) -> usize {
        let (from, to) = transfer.pegs();
        3 * from + to - usize::from(to > from)
    }

    fn empty_sequence(&self) -> Transfers {
        let below = |disc: u8| (disc + 1..(disc / DEPTH + 1) * DEPTH).map(|lower| 1 << lower).sum();
        Transfers {
            pegs: [0, 1, 2, 3].map(|peg| (SmallVec::new(), DEPTH * peg)),
            moved: 0,
            larger: std::array::from_fn(|disc| below(disc as u8)),
        }
    }

    fn extend(&self, sequence: &Transfers, transfer: Transfer) -> Option<(Transfers, Cost)> {
        let (from, to) = transfer.pegs();
        let (disc, base) = (sequence.top(from), sequence.top(to));
        let beyond_base = sequence.larger[usize::from(base)] | 1 << base;
        if beyond_base >> disc & 1 == 1 || disc % DEPTH == DEPTH - 1 {
            return None;
        }
        let mut next = sequence.clone();
        next.moved |= 1 << disc;
        for (smaller, larger) in (0..).zip(&mut next.larger) {
            if smaller == disc || *larger >> disc & 1 == 1 {
                *larger |= beyond_base;
            }
        }
        if next.pegs[from].0.pop().is_none() {
            next.pegs[from].1 += 1;
        }
        // A disc that returns to where it started counts as unmoved, so that equal effects compare equal.
        match &mut next.pegs[to] {
            (arrivals, own) if arrivals.is_empty() && *own == disc + 1 => *own = disc,
            (arrivals, _) => arrivals.push(disc),
        }
        Some((next, 1))
    }

    fn effect(&self, sequence: &Transfers) -> Arrangement {
        Arrangement(sequence.pegs.clone())
    }

    fn can_replace(&self, substitute: &Transfers, original: &Transfers) -> bool {
        let mut needs = substitute.larger.iter().zip(&original.larger);
        substitute.moved & !original.moved == 0 && needs.all(|(needed, known)| needed & !known == 0)
    }
}
