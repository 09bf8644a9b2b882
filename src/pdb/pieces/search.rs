//! Breadth-first search a shape at a time.
//!
//! The orders of one shape are a set of bits. A move takes them all to one other shape, by one
//! permutation of the bits, so no pattern is ever ranked, and the work stays in the processor's cache.
//! Each shape gathers from the shapes that it leads to, so no two threads write to one.

use std::sync::Mutex;
use std::time::Duration;

use itertools::{Itertools, izip};

use super::graph::{Graph, Layer, each_bit};
use super::group::{NANOSECONDS_AN_ENTRY, PieceGroup};
use super::placement::Placement;
use super::shapes::Shapes;
use crate::Result;
use crate::pdb::buffer::BufferMut;
use crate::setup::Setup;
use crate::threads::{Pool, lock};

/// Threads take shapes with about this many words of bits at a time.
const CHUNK: usize = 1 << 13;

/// The distances of all patterns. Each is the least of its shape, plus some steps.
pub(super) struct Filled {
    pub least: Vec<u8>,
    /// For each pattern: 0 if no goal can be reached, and else the greatest entry less its steps, down to 1.
    pub entries: BufferMut,
    pub width: Width,
    /// 1, or 2 if distances within a shape differ by even numbers.
    pub step: u8,
    /// How many patterns have a distance, and how many of those have more steps than their entry says.
    pub found: u64,
    pub rounded: u64,
}

/// The bits in an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    Nibble = 4,
    Byte = 8,
}

impl Width {
    pub(super) fn greatest(self) -> u8 {
        u8::MAX >> (8 - self as u8)
    }

    pub(super) fn bytes(self, entries: usize) -> usize {
        (entries * self as usize).div_ceil(8)
    }
}

struct Search<'a> {
    graph: Graph<'a>,
    seen: Layer,
    filled: Filled,
    task: &'a str,
    setup: &'a Setup,
    pool: Pool,
}

pub(super) fn fill(
    group: &PieceGroup,
    shapes: &Shapes,
    width: Width,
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
        entries: BufferMut::zeroed(count.saturating_mul(width.bytes(graph.orders)), memory)?,
        step: if shapes.have_parity(goals.clone().map(|(shape, _)| shape)) { 2 } else { 1 },
        width,
        found: 0,
        rounded: 0,
    };
    let pool = Pool::new(setup.threads());
    let mut search = Search { graph, seen: new_layer()?, filled, task, setup, pool };
    let (mut layer, mut next) = (new_layer()?, new_layer()?);
    let has_free_moves = shapes.edges().iter().any(|edge| edge.is_free);
    let mut newest = has_free_moves.then(new_layer).transpose()?;

    let goals = goals.map(|(shape, order)| (shape as usize, order)).into_group_map();
    let mut found = search.advance(0, &mut layer, &|_, shape, _, bits| {
        let orders = goals.get(&shape).into_iter().flatten();
        orders.for_each(|order| bits[order / 64] |= 1 << (order % 64));
        goals.contains_key(&shape)
    })?;
    let mut distance = 0;
    while found > 0 {
        if let Some(newest) = &mut newest {
            found = search.follow(&layer, true, distance, newest)?;
            while found > 0 {
                layer.add(newest);
                found = search.follow(newest, true, distance, &mut next)?;
                std::mem::swap(newest, &mut next);
            }
        }
        distance += 1;
        found = search.follow(&layer, false, distance, &mut next)?;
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
            let mut is_changed = false;
            for &edge in graph.shapes.edges_from(shape) {
                if edge.is_free == free && from.counts[edge.target as usize] > 0 {
                    graph.gather(edge, from, seen, bits);
                    is_changed = true;
                }
            }
            is_changed
        })
    }

    /// Replaces `layer` by the new patterns that `gather` finds, and gives them their `distance`.
    fn advance(&mut self, distance: u64, layer: &mut Layer, gather: Gather) -> Result<u64> {
        let Self { graph, seen, filled, .. } = self;
        let (words, width, step) = (graph.words, filled.width, u64::from(filled.step));
        let (bytes, most_steps) = (width.bytes(graph.orders), u64::from(width.greatest() - 1));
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
            let (mut found, mut rounded) = (0, 0);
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
                        let steps = (distance - base) / step;
                        let entry = width.greatest() - steps.min(most_steps) as u8;
                        *count = enter(bits, seen.0, entries, width, entry);
                        if *count > 0 {
                            (*seen.1, *least) = (*seen.1 + *count, base as u8);
                            rounded += u64::from(*count)
                                * u64::from(base + steps.min(most_steps) * step < distance);
                            found += u64::from(*count);
                        }
                    }
                }
                self.setup.count(Duration::from_nanos((found - before) * NANOSECONDS_AN_ENTRY))?;
            }
            Ok((found, rounded))
        })?;
        let found = results.iter().map(|result| result.0).sum();
        self.filled.found += found;
        self.filled.rounded += results.iter().map(|result| result.1).sum::<u64>();
        let total = self.graph.shapes.len() as u64 * self.graph.orders as u64;
        self.setup.progress().advance(self.task, self.filled.found, total);
        Ok(found)
    }
}

/// Keeps the `bits` that are not `seen`, makes them seen and gives them `entry`. Counts them.
fn enter(bits: &mut [u64], seen: &mut [u64], entries: &mut [u8], width: Width, entry: u8) -> u32 {
    let mut count = 0;
    for (word, seen, entries) in izip!(bits, seen, entries.chunks_mut(width.bytes(64))) {
        *word &= !*seen;
        *seen |= *word;
        count += word.count_ones();
        match entries.as_chunks_mut::<4>() {
            _ if *word == 0 => {}
            _ if width == Width::Byte => each_bit(&[*word], |order| entries[order] = entry),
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

/// Each bit of a byte, moved to the lowest bit of a nibble of its own.
static SPREAD: [u32; 256] = {
    let (mut spread, mut byte) = ([0; 256], 1);
    while byte < 256 {
        spread[byte] = spread[byte / 2] << 4 | (byte % 2) as u32;
        byte += 1;
    }
    spread
};
