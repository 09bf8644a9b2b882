//! Breadth-first search a shape at a time.
//!
//! The orders of one shape are a set of bits. A move takes them all to one other shape, by one
//! permutation of the bits, so no pattern is ever ranked, and the work stays in the processor's cache.
//! Each shape gathers from the shapes that it leads to, so no two threads write to one.

use std::sync::Mutex;
use std::time::Duration;

use itertools::{Itertools, izip};

use super::group::PieceGroup;
use super::placement::Placement;
use super::shapes::{Edge, Shapes};
use crate::limits::{Memory, Reservation};
use crate::setup::Setup;
use crate::table::buffer::BufferMut;
use crate::threads::{Pool, lock};
use crate::{Reason, Result, hardware};

pub(super) const NANOSECONDS_AN_ENTRY: u64 = 12;
/// The greatest excess that four bits hold.
pub(super) const MOST_EXCESS: u8 = 15;
/// Threads take shapes with about this many words of bits at a time.
const CHUNK: usize = 1 << 13;

/// The distances of all patterns. Each is the least of its shape, plus some steps.
pub(super) struct Filled {
    pub least: Vec<u8>,
    /// Four bits a pattern: `MOST_EXCESS` less its steps, or 0 for more steps or no distance.
    pub entries: BufferMut,
    /// 1, or 2 if distances within a shape differ by even numbers.
    pub step: u8,
    /// Whether an entry of 0 means that no goal can be reached.
    pub is_exact: bool,
}

/// A set of patterns.
struct Layer {
    bits: Vec<u64>,
    /// For each shape, how many are in the set.
    counts: Vec<u32>,
    _reservation: Reservation,
}

impl Layer {
    fn new(shapes: usize, words: usize, memory: &Memory) -> Result<Self, Reason> {
        let reservation = memory.reserve(shapes.saturating_mul(8 * words + 4))?;
        let (bits, counts) = (hardware::zeroed(shapes * words)?, hardware::zeroed(shapes)?);
        Ok(Self { bits, counts, _reservation: reservation })
    }

    fn add(&mut self, other: &Self) {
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

/// What stays the same throughout a search.
struct Graph<'a> {
    shapes: &'a Shapes<'a>,
    reorderings: Vec<Reordering>,
    orders: usize,
    words: usize,
    _reservation: Reservation,
}

struct Search<'a> {
    graph: Graph<'a>,
    seen: Layer,
    filled: Filled,
    found: u64,
    task: &'a str,
    setup: &'a Setup,
    pool: Pool,
}

pub(super) fn fill(
    group: &PieceGroup,
    shapes: &Shapes,
    task: &str,
    setup: &Setup,
) -> Result<Filled> {
    let graph = Graph::new(group, shapes, setup)?;
    let (count, words, memory) = (shapes.len(), graph.words, setup.memory());
    let new_layer = || Layer::new(count, words, memory);
    let goals = group.goals.iter().map(|(homes, blank)| {
        let placement = Placement::new(homes.len(), |piece| homes[piece]);
        (shapes.shape_of(placement, *blank), usize::from(placement.order))
    });
    let filled = Filled {
        least: vec![u8::MAX; count],
        entries: BufferMut::zeroed(count.saturating_mul(graph.orders.div_ceil(2)), memory)?,
        step: if shapes.have_parity(goals.clone().map(|(shape, _)| shape)) { 2 } else { 1 },
        is_exact: true,
    };
    let pool = Pool::new(setup.threads());
    let mut search = Search { graph, seen: new_layer()?, filled, found: 0, task, setup, pool };
    let (mut layer, mut next) = (new_layer()?, new_layer()?);
    let has_free_moves = shapes.edges().iter().any(|edge| edge.is_free);
    let mut newest = has_free_moves.then(new_layer).transpose()?;

    let goals = goals.map(|(shape, order)| (shape as usize, order)).into_group_map();
    let mut found = search.advance(0, &mut layer, &|_, shape, _, bits| {
        let orders = goals.get(&shape).into_iter().flatten();
        orders.map(|order| bits[order / 64] |= 1 << (order % 64)).count() > 0
    })?;
    for distance in 0.. {
        if found == 0 {
            break;
        }
        if let Some(newest) = &mut newest {
            found = search.follow(&layer, true, distance, newest)?;
            while found > 0 {
                layer.add(newest);
                found = search.follow(newest, true, distance, &mut next)?;
                std::mem::swap(newest, &mut next);
            }
        }
        found = search.follow(&layer, false, distance + 1, &mut next)?;
        std::mem::swap(&mut layer, &mut next);
    }
    Ok(search.filled)
}

/// Adds orders to the bits of a shape, given those already seen and their number. `false` if it has
/// added none.
type Gather<'a> = &'a (dyn Fn(&Graph, usize, (&[u64], u32), &mut [u64]) -> bool + Sync);

impl Search<'_> {
    /// Finds the new patterns with a free move, or a paid one, to those in `from`.
    fn follow(&mut self, from: &Layer, free: bool, distance: u64, to: &mut Layer) -> Result<u64> {
        self.advance(distance, to, &|graph, shape, seen, bits| {
            let edges = graph.shapes.edges_from(shape).iter();
            let edges =
                edges.filter(|edge| edge.is_free == free && from.counts[edge.target as usize] > 0);
            edges.map(|edge| graph.gather(*edge, from, seen, bits)).count() > 0
        })
    }

    /// Replaces `layer` by the new patterns that `gather` finds, and gives them their `distance`.
    fn advance(&mut self, distance: u64, layer: &mut Layer, gather: Gather) -> Result<u64> {
        let Self { graph, seen, filled, .. } = self;
        let (words, bytes, step) = (graph.words, graph.orders.div_ceil(2), filled.step);
        let each = CHUNK.div_ceil(words);
        let chunks = izip!(
            (0..).step_by(each),
            seen.bits.chunks_mut(each * words).zip(seen.counts.chunks_mut(each)),
            layer.bits.chunks_mut(each * words).zip(layer.counts.chunks_mut(each)),
            filled.entries.chunks_mut(each * bytes).zip(filled.least.chunks_mut(each)),
        );
        let chunks = Mutex::new(chunks);
        let take = || lock(&chunks).next();
        let results = self.pool.run(graph.shapes.len().div_ceil(each), || {
            let (mut found, mut is_exact) = (0, true);
            while let Some((first, seen, layer, (entries, least))) = take() {
                let before = found;
                for (shape, seen, (bits, count), entries, least) in izip!(
                    first..,
                    seen.0.chunks_mut(words).zip(seen.1),
                    layer.0.chunks_mut(words).zip(layer.1),
                    entries.chunks_mut(bytes),
                    least,
                ) {
                    if std::mem::take(count) > 0 {
                        bits.fill(0);
                    }
                    if (*seen.1 as usize) < graph.orders
                        && gather(graph, shape, (seen.0, *seen.1), bits)
                    {
                        let base = u64::from(*least).min(distance);
                        let excess = ((distance - base) / u64::from(step)).min(MOST_EXCESS.into());
                        *count = enter(bits, seen.0, entries, MOST_EXCESS - excess as u8);
                        if *count > 0 {
                            (*seen.1, *least) = (*seen.1 + *count, base as u8);
                            is_exact &= excess < MOST_EXCESS.into();
                            found += u64::from(*count);
                        }
                    }
                }
                self.setup.count(Duration::from_nanos((found - before) * NANOSECONDS_AN_ENTRY))?;
            }
            Ok((found, is_exact))
        })?;
        let found = results.iter().map(|result| result.0).sum();
        self.filled.is_exact &= results.iter().all(|result| result.1);
        self.found += found;
        let total = self.graph.shapes.len() as u64 * self.graph.orders as u64;
        self.setup.progress().advance(self.task, self.found, total);
        Ok(found)
    }
}

/// Keeps the `bits` that are not `seen`, makes them seen and gives them `entry`. Counts them.
fn enter(bits: &mut [u64], seen: &mut [u64], entries: &mut [u8], entry: u8) -> u32 {
    let mut count = 0;
    for (word, seen, entries) in izip!(bits, seen, entries.chunks_mut(32)) {
        *word &= !*seen;
        *seen |= *word;
        count += word.count_ones();
        match entries.as_chunks_mut::<4>() {
            _ if *word == 0 => {}
            (quads, []) => {
                for (quad, byte) in quads.iter_mut().zip(word.to_le_bytes()) {
                    let marks = SPREAD[usize::from(byte)] * u32::from(entry);
                    *quad = (u32::from_le_bytes(*quad) | marks).to_le_bytes();
                }
            }
            _ => each_bit(&[*word], |order| entries[order / 2] |= entry << (order % 2 * 4)),
        }
    }
    count
}

/// Each bit of a byte, moved to the foot of its own four.
static SPREAD: [u32; 256] = {
    let (mut spread, mut byte) = ([0; 256], 1);
    while byte < 256 {
        spread[byte] = spread[byte / 2] << 4 | (byte % 2) as u32;
        byte += 1;
    }
    spread
};

#[inline(always)]
fn each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (place, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            visit(64 * place + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

impl<'a> Graph<'a> {
    fn new(group: &PieceGroup, shapes: &'a Shapes, setup: &Setup) -> Result<Self, Reason> {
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
    fn gather(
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
            // Few are left, and fewer with each edge, so they look for the others.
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
