//! Breadth-first search over a product, a row at a time on all cores.
//!
//! A move takes a whole row to another, so the work stays in the processor's cache. Each row gathers its part
//! of the next layer from a bitmap of the last one. No thread then writes what another reads, and a row that
//! a symmetry fixes needs no special care.

use std::sync::Mutex;
use std::time::Duration;

use itertools::{Itertools, izip};

use super::coordinate::Coordinate;
use super::design::Product;
use crate::limits::Reservation;
use crate::pdb::buffer::{Buffer, BufferMut};
use crate::setup::Setup;
use crate::threads::{Pool, lock};
use crate::{Result, hardware};

/// Threads take rows of about this many words at a time.
const CHUNK_WORDS: usize = 1 << 11;
/// The time to follow one move from one entry.
const PRICE_OF_A_STEP: Duration = Duration::from_nanos(3);

pub(super) struct Search<'a> {
    product: &'a Product,
    rows: &'a Coordinate,
    /// For each move, and for each symmetry: what it makes of each column.
    moved: Vec<Vec<u32>>,
    images: Vec<Vec<u32>>,
    /// The inverses of `images`.
    pub origins: Vec<Vec<u32>>,
    width: usize,
    /// The words in a row of a bitmap.
    words: usize,
    setup: &'a Setup,
    pool: Pool,
    _memory: Reservation,
}

/// The entries at one distance.
struct Layer<'a> {
    bits: &'a mut [u64],
    /// For each row, how many.
    counts: Vec<u32>,
}

impl<'a> Search<'a> {
    #[expect(clippy::needless_pass_by_value, reason = "the columns are freed before the search")]
    pub fn new(
        product: &'a Product,
        rows: &'a Coordinate,
        columns: Coordinate,
        setup: &'a Setup,
    ) -> Result<Self> {
        let (width, maps) = (columns.classes(), columns.moves() + 3 * product.move_images.len());
        let memory =
            setup.memory().reserve((width * maps + 2 * rows.classes()) * size_of::<u32>())?;
        let moved = |mv: usize| {
            (0..width).map(|it| columns.neighbours(it)[mv].class() as u32).collect_vec()
        };
        let moved = (0..columns.moves()).map(moved).collect_vec();
        let image =
            |moves: &Vec<usize>| columns.follow(|image, mv| moved[moves[mv]][image as usize]);
        let images = product.move_images.iter().map(image).collect_vec();
        let inverse = |images: &Vec<u32>| {
            let mut origins = vec![0; width];
            images.iter().zip(0..).for_each(|(&image, column)| origins[image as usize] = column);
            origins
        };
        let (origins, words) = (images.iter().map(inverse).collect(), width.div_ceil(64));
        Ok(Self {
            product,
            rows,
            moved,
            images,
            origins,
            width,
            words,
            setup,
            pool: Pool::new(setup.threads()),
            _memory: memory,
        })
    }

    pub fn run(&self) -> Result<Buffer> {
        let Self { product: &Product { bits, ref identity, .. }, words, setup, .. } = *self;
        let (rows, greatest) = (self.rows.classes(), (1 << bits) - 1);
        let mut table = BufferMut::zeroed(rows * words * bits * 8, setup.memory())?;
        let entries: &mut [u64] = bytemuck::cast_slice_mut(&mut table);
        let mut bitmap = BufferMut::zeroed(rows * words * 8, setup.memory())?;
        let mut layer =
            Layer { bits: bytemuck::cast_slice_mut(&mut bitmap), counts: vec![0; rows] };
        let (size, mut reached, mut counts) = ((rows * self.width) as u64, 0, vec![0; rows]);
        counts[0] = record(&mut entries[..bits], 1, greatest);
        for code in (2..=greatest).rev() {
            let found: u64 = counts.iter().map(|&count| u64::from(count)).sum();
            reached += found;
            if found == 0 || reached == size {
                break;
            }
            setup.progress().advance(identity.key(), reached, size);
            std::mem::swap(&mut counts, &mut layer.counts);
            self.mark_layer(entries, code, &counts, &mut layer)?;
            self.fill_layer(
                entries,
                code - 1,
                &layer,
                self.is_backward(found, reached),
                &mut counts,
            )?;
        }
        for word in entries {
            *word = word.to_le();
        }
        Ok(table.freeze()?)
    }

    /// Sets the bits of `layer` for the entries that hold `code`. Those of the layer before are counted in `stale`.
    fn mark_layer(
        &self,
        entries: &[u64],
        code: u64,
        stale: &[u32],
        layer: &mut Layer,
    ) -> Result<()> {
        let (bits, Layer { bits: bitmap, counts }) = (self.product.bits, layer);
        let rows = izip!(
            entries.chunks(self.words * bits),
            bitmap.chunks_mut(self.words),
            &*counts,
            stale
        );
        let chunks =
            rows.filter(|&(_, _, &count, &stale)| count > 0 || stale > 0).batching(|rows| {
                Some(rows.take(CHUNK_WORDS.div_ceil(self.words)).collect_vec())
                    .filter(|it| !it.is_empty())
            });
        self.for_each(chunks, |rows| {
            for (row, bitmap, ..) in rows {
                izip!(bitmap, row.chunks_exact(bits))
                    .for_each(|(word, group)| *word = holding(group, code));
            }
            Ok(())
        })
    }

    /// Gives `code` to the unseen neighbours of the `last` layer, and `counts` them for each row.
    fn fill_layer(
        &self,
        entries: &mut [u64],
        code: u64,
        last: &Layer,
        is_backward: bool,
        counts: &mut [u32],
    ) -> Result<()> {
        let (bits, chunk) = (self.product.bits, CHUNK_WORDS.div_ceil(self.words));
        let chunks = izip!(
            (0..).step_by(chunk),
            entries.chunks_mut(chunk * self.words * bits),
            counts.chunks_mut(chunk)
        );
        self.for_each(chunks, |(first, entries, counts)| {
            let (mut found, mut members, mut steps) = (vec![0; self.words], Vec::new(), 0);
            for (row, entries, count) in
                izip!(first.., entries.chunks_mut(self.words * bits), counts)
            {
                let taken = if is_backward {
                    self.look_for_layer(row, entries, last, &mut members, &mut found)
                } else {
                    self.spread_layer(row, last, &mut members, &mut found)
                };
                let groups = izip!(entries.chunks_exact_mut(bits), &mut found);
                let counts =
                    groups.map(|(group, found)| record(group, std::mem::take(found), code));
                *count = if taken > 0 { counts.sum() } else { 0 };
                steps += taken;
            }
            Ok(self
                .setup
                .count(PRICE_OF_A_STEP.saturating_mul(steps.try_into().unwrap_or(u32::MAX)))?)
        })
    }

    /// Shares out `chunks` between the threads.
    fn for_each<T>(
        &self,
        chunks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<()> + Sync,
    ) -> Result<()> {
        let (most, chunks) =
            ((self.rows.classes() * self.words).div_ceil(CHUNK_WORDS), Mutex::new(chunks));
        self.pool
            .run(most, || std::iter::from_fn(|| lock(&chunks).next()).try_for_each(&work))
            .map(drop)
    }

    /// Whether it takes fewer steps to search from the unseen entries towards the `layer` than the other way.
    fn is_backward(&self, layer: u64, reached: u64) -> bool {
        let (size, moves) = ((self.rows.classes() * self.width) as f64, self.moved.len() as f64);
        let (layer, filled) =
            (layer as f64, (size * self.product.reachable_share).max(reached as f64));
        let steps_each = moves.min(1.5 * filled / layer);
        (size - filled) * moves + (filled - reached as f64) * steps_each + size / 32.0
            < layer * moves
    }

    /// Marks as `found` each neighbour of the layer in `row`. Gives the steps that it took.
    fn spread_layer(
        &self,
        row: usize,
        last: &Layer,
        columns: &mut Vec<u32>,
        found: &mut [u64],
    ) -> usize {
        let mut steps = 0;
        for (neighbour, &undoing) in self.rows.neighbours(row).iter().zip(&self.product.inverses) {
            if last.counts[neighbour.class()] == 0 {
                continue;
            }
            let (images, moved) =
                (&self.images[neighbour.symmetry()][..], &self.moved[undoing][..]);
            list_bits(
                last.bits[neighbour.class() * self.words..][..self.words].iter().copied(),
                columns,
            );
            // In two passes, so that no store waits for these loads.
            for column in &mut *columns {
                *column = moved[images[*column as usize] as usize];
            }
            for &column in &*columns {
                found[column as usize / 64] |= 1 << (column % 64);
            }
            steps += columns.len();
        }
        steps
    }

    /// Marks as `found` each unseen entry of `row` that has a neighbour in the layer. Gives the steps taken.
    fn look_for_layer(
        &self,
        row: usize,
        entries: &[u64],
        last: &Layer,
        unseen: &mut Vec<u32>,
        found: &mut [u64],
    ) -> usize {
        list_bits(entries.chunks_exact(self.product.bits).map(|group| holding(group, 0)), unseen);
        unseen.truncate(unseen.partition_point(|&column| (column as usize) < self.width));
        let mut steps = 0;
        for (neighbour, moved) in self.rows.neighbours(row).iter().zip(&self.moved) {
            let bits = &last.bits[neighbour.class() * self.words..][..self.words];
            let (moved, origins) = (&moved[..], &self.origins[neighbour.symmetry()][..]);
            steps += unseen.len();
            let kept = hardware::sift(unseen, |column| {
                let other = origins[moved[column as usize] as usize] as usize;
                bits[other / 64] >> (other % 64) & 1 == 0
            });
            unseen.truncate(kept);
        }
        if steps > 0 {
            found.fill(u64::MAX);
            found[self.words - 1] >>= 64 * self.words - self.width;
            for &column in &*unseen {
                found[column as usize / 64] &= !(1 << (column % 64));
            }
        }
        steps
    }
}

/// The entries of a `group` that hold `code`.
#[inline(always)]
fn holding(group: &[u64], code: u64) -> u64 {
    group
        .iter()
        .zip(0..)
        .fold(u64::MAX, |all, (word, bit)| all & (word ^ (code >> bit & 1).wrapping_sub(1)))
}

/// Gives `code` to those of the `found` entries that were unseen, and counts them.
#[inline(always)]
fn record(group: &mut [u64], found: u64, code: u64) -> u32 {
    let new = found & holding(group, 0);
    group.iter_mut().zip(0..).for_each(|(word, bit)| *word |= new * (code >> bit & 1));
    new.count_ones()
}

#[inline(always)]
fn list_bits(words: impl Iterator<Item = u64>, places: &mut Vec<u32>) {
    places.clear();
    for (mut word, first) in words.zip((0..).step_by(64)) {
        while word != 0 {
            places.push(first + word.trailing_zeros());
            word &= word - 1;
        }
    }
}
