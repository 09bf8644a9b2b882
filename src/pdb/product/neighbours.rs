//! One step of breadth-first search over a product, a row at a time on all cores.
//!
//! A move takes a whole row to another, so the work stays in the processor's cache. Each row gathers its part
//! of the next layer from the bits of the last one. No thread then writes another's row, and a row that a
//! symmetry fixes needs no special care.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use itertools::{Itertools, izip};

use super::coordinate::{Coordinate, Member};
use super::design::Product;
use super::size::group_entries;
use crate::limits::Reservation;
use crate::setup::Setup;
use crate::threads::{Pool, lock};
use crate::{Result, hardware};

/// Threads take rows of about this many words at a time.
const CHUNK_WORDS: usize = 1 << 11;
/// With more columns than this, the maps of all moves and symmetries do not fit the processor's cache together.
const MOST_NARROW_COLUMNS: usize = 1 << 14;
/// A thread then takes enough rows to use each pair of maps this many times.
const USES_OF_A_PAIR: usize = 16;
/// A thread reports its work after about this many steps.
const STEPS_A_REPORT: usize = 1 << 20;
/// The time to follow one move from one entry.
const PRICE_OF_A_STEP: Duration = Duration::from_nanos(3);

/// Finds the neighbours of a layer. A row is a list of words, in which each column has a bit as its *place*.
pub(super) struct Neighbours<'a> {
    pub product: &'a Product,
    pub rows: &'a Coordinate,
    pub setup: &'a Setup,
    /// For each move, and for each symmetry: what it makes of each place.
    moved: Vec<Vec<u32>>,
    images: Vec<Vec<u32>>,
    /// The inverses of `images`.
    origins: Vec<Vec<u32>>,
    /// For each column.
    places: Vec<u32>,
    /// For each word of a row, the bits that are places.
    pub used: Vec<u64>,
    /// The number of rows that a thread takes at a time.
    pub chunk: usize,
    pool: Pool,
    _memory: Reservation,
}

/// The last layer.
pub(super) trait Layer {
    /// For each row, the number of its entries.
    fn counts(&self) -> &[u32];

    /// Its bits in `row`, which may include those of earlier layers. They may be put together in `spare`.
    fn words<'a>(&'a self, row: usize, spare: &'a mut Vec<u64>) -> &'a [u64];
}

/// What one thread works with.
#[derive(Default)]
pub(super) struct Scratch {
    /// The neighbours in each row of a chunk, and whether that row may have any.
    found: Vec<u64>,
    may_have_some: Vec<bool>,
    /// A move, a symmetry and a row of the chunk, in 16, 16 and 32 bits.
    jobs: Vec<u64>,
    composed: Vec<u32>,
    places: Vec<u32>,
    spare: Vec<u64>,
    steps: usize,
}

impl Scratch {
    /// The neighbours that were found in each row of the chunk, if any. Set each word to 0 once it is read.
    pub fn found(&mut self) -> impl Iterator<Item = Option<&mut [u64]>> {
        let words = self.found.len() / self.may_have_some.len();
        izip!(self.found.chunks_mut(words), &mut self.may_have_some)
            .map(|(words, may_have_some)| std::mem::take(may_have_some).then_some(words))
    }
}

impl<'a> Neighbours<'a> {
    #[expect(clippy::needless_pass_by_value, reason = "the columns are freed before the search")]
    pub fn new(
        product: &'a Product,
        rows: &'a Coordinate,
        columns: Coordinate,
        setup: &'a Setup,
    ) -> Result<Self> {
        let (width, group) = (columns.classes(), group_entries(product.bits));
        let (words, maps) =
            (width.div_ceil(group), columns.moves() + 3 * product.move_images.len());
        let wanted =
            if width > MOST_NARROW_COLUMNS { USES_OF_A_PAIR * rows.symmetries() } else { 1 };
        let chunk =
            wanted.min(rows.classes() / (16 * setup.threads())).max(CHUNK_WORDS.div_ceil(words));
        let threads = setup.threads().min(rows.classes().div_ceil(chunk));
        let numbers = 64 * words * maps
            + 2 * rows.classes()
            + threads * 2 * chunk.min(rows.classes()) * words;
        let memory = setup.memory().reserve(numbers * size_of::<u32>())?;
        let places = (0..width).map(|it| (it / group * 64 + it % group) as u32).collect_vec();
        let by_place = |pairs: &mut dyn Iterator<Item = (usize, usize)>| {
            let mut map = vec![0; 64 * words];
            pairs.for_each(|(column, image)| map[places[column] as usize] = places[image]);
            map
        };
        let after = |column: usize, mv: usize| columns.neighbours(column)[mv].class();
        let moved = |mv| by_place(&mut (0..width).map(|it| (it, after(it, mv))));
        let both_ways = |moves: &Vec<usize>| {
            let images = columns.follow(|image, mv| after(image as usize, moves[mv]) as u32);
            let mut pairs = images.iter().map(|&it| it as usize).enumerate();
            (
                by_place(&mut pairs.clone()),
                by_place(&mut pairs.by_ref().map(|(from, to)| (to, from))),
            )
        };
        let (images, origins) = product.move_images.iter().map(both_ways).unzip();
        Ok(Self {
            product,
            rows,
            setup,
            moved: (0..columns.moves()).map(moved).collect(),
            images,
            origins,
            used: places.chunks(group).map(|places| u64::MAX >> (64 - places.len())).collect(),
            places,
            chunk: chunk.min(rows.classes()),
            pool: Pool::new(setup.threads()),
            _memory: memory,
        })
    }

    /// The number of entries.
    pub fn size(&self) -> u64 {
        (self.rows.classes() * self.places.len()) as u64
    }

    /// For each symmetry and each column: the place of the column whose image that is.
    pub fn origins(&self) -> impl Iterator<Item = u32> {
        self.origins.iter().flat_map(|origins| self.places.iter().map(|&it| origins[it as usize]))
    }

    /// Shares out `chunks` between the threads.
    pub fn for_each<T>(
        &self,
        chunks: impl Iterator<Item = T> + Send,
        work: impl Fn(T, &mut Scratch) -> Result<()> + Sync,
    ) -> Result<()> {
        let (most, chunks) = (self.rows.classes().div_ceil(self.chunk), Mutex::new(chunks));
        let share = || {
            let mut scratch = Scratch::default();
            std::iter::from_fn(|| lock(&chunks).next()).try_for_each(|chunk| {
                work(chunk, &mut scratch)?;
                self.report(&mut scratch.steps)
            })
        };
        self.pool.run(most, share).map(drop)
    }

    fn report(&self, steps: &mut usize) -> Result<()> {
        let steps = std::mem::take(steps).try_into().unwrap_or(u32::MAX);
        Ok(self.setup.count(PRICE_OF_A_STEP.saturating_mul(steps))?)
    }

    /// Whether it takes fewer steps to search from the unseen entries towards the `layer` than the other way.
    pub fn is_backward(&self, layer: u64, reached: u64) -> bool {
        let (size, moves) = (self.size() as f64, self.moved.len() as f64);
        let (layer, filled) =
            (layer as f64, (size * self.product.reachable_share).max(reached as f64));
        let steps_each = moves.min(1.5 * filled / layer);
        (size - filled) * moves + (filled - reached as f64) * steps_each + size / 32.0
            < layer * moves
    }

    /// Finds the unseen neighbours of the `last` layer in a chunk of `rows`, and perhaps other entries that were seen.
    /// If the search [`is_backward`](Self::is_backward), it asks for the `unseen` entries of each row.
    pub fn find<I: Iterator<Item = u64>>(
        &self,
        rows: Range<usize>,
        last: &impl Layer,
        unseen: Option<impl Fn(usize) -> I>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        scratch.found.resize(self.chunk * self.used.len(), 0);
        scratch.may_have_some.resize(self.chunk, false);
        let Some(unseen) = unseen else { return self.spread(rows, last, scratch) };
        for (place, row) in rows.enumerate() {
            let words = unseen(row).zip(&self.used).map(|(unseen, used)| unseen & used);
            list_bits(words, &mut scratch.places);
            self.look_for([row, place], last, scratch);
            if scratch.steps > STEPS_A_REPORT {
                self.report(&mut scratch.steps)?;
            }
        }
        Ok(())
    }

    /// Follows each move from the layer into the `rows`.
    fn spread(&self, rows: Range<usize>, last: &impl Layer, scratch: &mut Scratch) -> Result<()> {
        let Scratch { found, may_have_some, jobs, composed, places, spare, steps } = scratch;
        let count = |neighbour: Member| last.counts()[neighbour.class()] as usize;
        jobs.clear();
        for (place, row) in rows.clone().enumerate() {
            let moves =
                self.rows.neighbours(row).iter().enumerate().filter(|(_, it)| count(**it) > 0);
            jobs.extend(
                moves.map(|(mv, it)| {
                    (mv as u64) << 48 | (it.symmetry() as u64) << 32 | place as u64
                }),
            );
        }
        if self.places.len() > MOST_NARROW_COLUMNS {
            jobs.sort_unstable();
        }
        let (place, mv) = (|job: u64| job as u32 as usize, |job: u64| (job >> 48) as usize);
        let neighbour = |job: u64| self.rows.neighbours(rows.start + place(job))[mv(job)];
        for jobs in jobs.chunk_by(|one, other| one >> 32 == other >> 32) {
            let images = &self.images[neighbour(jobs[0]).symmetry()][..];
            let moved = &self.moved[self.product.inverses[mv(jobs[0])]][..];
            // One map is read in order, whereas the second of two is read at random.
            let is_composed =
                jobs.iter().map(|&job| count(neighbour(job))).sum::<usize>() > images.len();
            if is_composed {
                composed.clear();
                composed.extend(images.iter().map(|&image| moved[image as usize]));
            }
            for &job in jobs {
                list_bits(last.words(neighbour(job).class(), spare).iter().copied(), places);
                // In two passes, so that no store waits for these loads.
                if is_composed {
                    for it in &mut *places {
                        *it = composed[*it as usize];
                    }
                } else {
                    for it in &mut *places {
                        *it = moved[images[*it as usize] as usize];
                    }
                }
                let found = &mut found[place(job) * self.used.len()..];
                for &it in &*places {
                    found[it as usize / 64] |= 1 << (it % 64);
                }
                (may_have_some[place(job)], *steps) = (true, *steps + places.len());
            }
            if *steps > STEPS_A_REPORT {
                self.report(steps)?;
            }
        }
        Ok(())
    }

    /// Looks for a neighbour in the layer from each of the listed places of a `row`, which has this `place` in its chunk.
    fn look_for(&self, [row, place]: [usize; 2], last: &impl Layer, scratch: &mut Scratch) {
        let Scratch { found, may_have_some, places, spare, steps, .. } = scratch;
        if places.is_empty() {
            return;
        }
        for (neighbour, moved) in self.rows.neighbours(row).iter().zip(&self.moved) {
            if last.counts()[neighbour.class()] == 0 {
                continue;
            }
            let words = last.words(neighbour.class(), spare);
            let (moved, origins) = (&moved[..], &self.origins[neighbour.symmetry()][..]);
            *steps += places.len();
            let kept = hardware::sift(places, |it| {
                let other = origins[moved[it as usize] as usize] as usize;
                words[other / 64] >> (other % 64) & 1 == 0
            });
            places.truncate(kept);
            if kept == 0 {
                break;
            }
        }
        let found = &mut found[place * self.used.len()..][..self.used.len()];
        found.copy_from_slice(&self.used);
        for &it in &*places {
            found[it as usize / 64] &= !(1 << (it % 64));
        }
        may_have_some[place] = true;
    }
}

#[inline(always)]
fn list_bits(words: impl Iterator<Item = u64>, places: &mut Vec<u32>) {
    places.clear();
    for (mut word, first) in words.zip((0..).step_by(64)).filter(|&(word, _)| word != 0) {
        // Eight at a time, of which some may be surplus, because a branch for each would often be mispredicted.
        let length = places.len() + word.count_ones() as usize;
        while word != 0 {
            places.extend(std::array::from_fn::<_, 8, _>(|_| {
                let place = first + word.trailing_zeros();
                word &= word.wrapping_sub(1);
                place
            }));
        }
        places.truncate(length);
    }
}
