//! Sets of patterns as bits, and the moves between them.

use std::time::Duration;

use itertools::{Itertools, izip};

use super::group::PieceGroup;
use super::placement::Placement;
use super::shapes::{Edge, Shapes};
use crate::limits::{Memory, Reservation};
use crate::setup::Setup;
use crate::{Reason, hardware};

/// A set of patterns: for each shape, a bit for each order.
pub(super) struct Layer {
    pub bits: Vec<u64>,
    /// For each shape, how many are in the set.
    pub counts: Vec<u32>,
    _reservation: Reservation,
}

impl Layer {
    pub(super) fn new(shapes: usize, words: usize, memory: &Memory) -> Result<Self, Reason> {
        let reservation = memory.reserve(shapes.saturating_mul(8 * words + 4))?;
        let (bits, counts) = (hardware::zeroed(shapes * words)?, hardware::zeroed(shapes)?);
        Ok(Self { bits, counts, _reservation: reservation })
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.bits.iter_mut().zip(&other.bits).for_each(|(word, more)| *word |= more);
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, more)| *count += more);
    }
}

/// What a move does to each order, and the order that it makes each from.
#[derive(Clone, Default)]
struct Reordering {
    forward: Box<[u16]>,
    backward: Box<[u16]>,
}

/// The shapes, and what their edges do to the orders. A shape has so many `words` of bits.
pub(super) struct Graph<'a> {
    pub shapes: &'a Shapes<'a>,
    reorderings: Vec<Reordering>,
    pub orders: usize,
    pub words: usize,
    _reservation: Reservation,
}

#[inline(always)]
pub(super) fn each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (place, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            visit(64 * place + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

impl<'a> Graph<'a> {
    pub(super) fn new(
        group: &PieceGroup,
        shapes: &'a Shapes,
        setup: &Setup,
    ) -> Result<Self, Reason> {
        const PRICE_OF_AN_ORDER: Duration = Duration::from_nanos(10);
        let (pieces, orders) = (group.pieces(), group.orders());
        let order_of = |cell: &dyn Fn(usize) -> u8| Placement::new(pieces, cell).order;
        let mut cells_of = vec![Vec::new(); orders];
        for cells in (0..pieces as u8).permutations(pieces) {
            let order = usize::from(order_of(&|piece| cells[piece]));
            cells_of[order] = cells;
        }
        let mut is_used = vec![false; orders];
        shapes.edges().iter().for_each(|edge| is_used[usize::from(edge.reordering)] = true);
        let used = (1..orders).filter(|&reordering| is_used[reordering]).collect_vec();
        let reservation = setup.memory().reserve(used.len() * orders * 2 * size_of::<u16>())?;
        let mut reorderings = vec![Reordering::default(); orders];
        for reordering in used {
            setup.count(PRICE_OF_AN_ORDER * orders as u32)?;
            let targets = &cells_of[reordering];
            let after = |cells: &Vec<u8>| {
                Placement::new(pieces, |at| targets[usize::from(cells[at])]).order
            };
            let (forward, mut backward): (Box<[u16]>, _) =
                (cells_of.iter().map(after).collect(), vec![0; orders]);
            forward
                .iter()
                .zip(0..)
                .for_each(|(&after, before)| backward[usize::from(after)] = before);
            reorderings[reordering] = Reordering { forward, backward: backward.into() };
        }
        Ok(Self {
            shapes,
            reorderings,
            orders,
            words: orders.div_ceil(64),
            _reservation: reservation,
        })
    }

    /// Adds to `bits` the orders that `edge` takes into `from`. It may leave out those `seen`.
    pub(super) fn gather(
        &self,
        edge: Edge,
        from: &Layer,
        (seen, seen_count): (&[u64], u32),
        bits: &mut [u64],
    ) {
        let target = edge.target as usize;
        let (there, count) = (&from.bits[target * self.words..][..self.words], from.counts[target]);
        let Reordering { forward, backward } = &self.reorderings[usize::from(edge.reordering)];
        if edge.reordering == 0 {
            bits.iter_mut().zip(there).for_each(|(word, more)| *word |= more);
        } else if (self.orders as u32 - seen_count) / 2 < count {
            // Few orders are unseen, so it is quicker to follow the edge forwards from each of those.
            for (word, seen, forward) in izip!(bits, seen, forward.chunks(64)) {
                let unknown = !(*word | seen) & u64::MAX >> (64 - forward.len());
                each_bit(&[unknown], |order| {
                    let after = usize::from(forward[order]);
                    *word |= (there[after / 64] >> (after % 64) & 1) << order;
                });
            }
        } else {
            each_bit(there, |order| {
                let before = usize::from(backward[order]);
                bits[before / 64] |= 1 << (before % 64);
            });
        }
    }
}
