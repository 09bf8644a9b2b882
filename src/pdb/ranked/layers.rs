//! The builder for tables of bytes: a parallel search, one distance at a time.
//!
//! The table is its own queue: each layer is found by scanning for its distance. That needs no
//! memory beyond the table, and visits ranks in order, whose neighbours often share cache lines.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::abstraction::Abstraction;
use super::bytes::{SharedBytes, bytes_equal_to};
use super::distances::{Distances, Width};
use super::ranks::{Ranks, rank_too_large};
use crate::setup::Setup;
use crate::threads::{Pool, lock};
use crate::{Cost, Result, hardware};

const NANOSECONDS_PER_MOVE: u64 = 5;
const FARTHEST: Cost = 254;
/// Threads take this many words of the table at a time.
const CHUNK: usize = 1 << 12;
/// Predecessors are entered this many at a time, so that their cache misses overlap.
const BATCH: usize = 256;
/// A table of up to this many bytes stays in the processors' caches, where threads that write to it would slow
/// each other down. So each thread writes a layer to its own draft, and the drafts are merged after the layer.
const SMALL: usize = 1 << 22;
const MOST_DRAFTS: usize = 4;

type Draft = Vec<[u8; 8]>;

/// The kernel: the only part of the search that is compiled for each abstraction.
pub(crate) trait Expand: Ranks {
    /// Expands the layer's patterns in these words of the table, and says how many there were.
    fn expand_chunk(&self, worker: &mut Worker, words: Range<usize>) -> Result<u64>;
}

/// Calls `go_on` with each distance and its number of patterns, until that returns `false`. Returns `false` if a
/// distance does not fit in a byte.
pub(crate) fn count(
    abstraction: &dyn Expand,
    setup: &Setup,
    go_on: &mut dyn FnMut(Cost, u64) -> Result<bool>,
) -> Result<bool> {
    let built = search(abstraction, setup, go_on);
    setup.progress().finish(&abstraction.name());
    Ok(built?.is_some())
}

/// The table, or `None` if a distance does not fit in a byte.
///
/// `go_on` is called with each distance and its number of patterns, and may end the search there.
pub(super) fn search(
    abstraction: &dyn Expand,
    setup: &Setup,
    go_on: &mut dyn FnMut(Cost, u64) -> Result<bool>,
) -> Result<Option<Distances>> {
    let size = abstraction.count();
    let mut distances = Distances::new(size, Width::Byte, setup.memory())?;
    let mut builder = Builder {
        abstraction,
        size,
        task: abstraction.name(),
        setup,
        table: SharedBytes(distances.bytes.atomic_words()),
        has_layer: std::array::from_fn(|_| AtomicBool::new(false)),
        expanded: AtomicU64::new(0),
    };
    let mut worker = Worker::new(&builder, 0, None);
    for goal in abstraction.goal_ranks() {
        worker.batch.push((goal, 0));
        if worker.batch.len() >= BATCH {
            worker.enter_batch()?;
            worker.unscanned.clear();
            builder.report(0, BATCH as u64)?;
        }
    }
    worker.enter_batch()?;

    let words = builder.table.0.len();
    let most_threads =
        words.div_ceil(CHUNK).min(if size <= SMALL { MOST_DRAFTS } else { usize::MAX });
    let threads = setup.threads().min(most_threads);
    let pool = Pool::new(threads);
    let draft_memory =
        (size <= SMALL).then(|| setup.memory().reserve(threads * size).ok()).flatten();
    let mut drafts = Vec::new();
    drafts.resize_with(draft_memory.as_ref().map_or(0, |_| threads), || {
        Mutex::new(blank_draft(words))
    });
    for distance in 0..=FARTHEST {
        if !builder.has_layer[distance as usize].load(Relaxed) {
            continue;
        }
        let (before, drafts) =
            (builder.expanded.load(Relaxed), if distance < FARTHEST { &drafts[..] } else { &[] });
        builder.expand_layer(distance, &pool, drafts)?;
        let patterns = builder.expanded.load(Relaxed) - before;
        for draft in drafts.iter().filter(|_| patterns > 0) {
            builder.table.absorb(&lock(draft));
            builder.has_layer[distance as usize + 1].store(true, Relaxed);
        }
        if patterns > 0 && !go_on(distance, patterns)? {
            break;
        }
        if builder.has_layer[FARTHEST as usize + 1].load(Relaxed) {
            return Ok(None);
        }
    }
    if cfg!(target_endian = "big") {
        distances.bytes.as_chunks_mut::<8>().0.iter_mut().for_each(|word| word.reverse());
    }
    Ok(Some(distances))
}

/// The zeros are written here, while only one thread runs. A page that is read first must be copied at its first
/// write, which interrupts every core.
fn blank_draft(words: usize) -> Draft {
    std::iter::repeat_n(std::hint::black_box([0; 8]), words).collect()
}

struct Builder<'a> {
    abstraction: &'a dyn Expand,
    size: usize,
    task: String,
    setup: &'a Setup,
    table: SharedBytes<'a>,
    /// Whether some pattern may have each distance. The last stands for all that are too far.
    has_layer: [AtomicBool; FARTHEST as usize + 2],
    expanded: AtomicU64,
}

impl Builder<'_> {
    fn expand_layer(&self, distance: Cost, pool: &Pool, drafts: &[Mutex<Draft>]) -> Result<()> {
        let (next_word, words) = (AtomicUsize::new(0), self.table.0.len());
        let next_draft = AtomicUsize::new(0);
        let work = || {
            let mut draft = drafts.get(next_draft.fetch_add(1, Relaxed)).map(lock);
            let mut worker = Worker::new(self, distance, draft.as_deref_mut());
            while let first = next_word.fetch_add(CHUNK, Relaxed)
                && first < words
            {
                let chunk = first..words.min(first + CHUNK);
                let expanded = self.abstraction.expand_chunk(&mut worker, chunk)?;
                self.report(expanded, std::mem::take(&mut worker.moves))?;
            }
            Ok(())
        };
        pool.run(usize::MAX, work).map(drop)
    }

    fn report(&self, expanded: u64, moves: u64) -> Result<()> {
        if expanded > 0 {
            let done = self.expanded.fetch_add(expanded, Relaxed) + expanded;
            let total = self.abstraction.table_len() as u64;
            self.setup.progress().advance(&self.task, done.min(total), total);
        }
        Ok(self.setup.count(Duration::from_nanos(moves * NANOSECONDS_PER_MOVE))?)
    }
}

impl<A: Abstraction> Expand for A {
    fn expand_chunk(&self, worker: &mut Worker, words: Range<usize>) -> Result<u64> {
        let (mut expanded, entry) = (0, !(worker.distance as u8));
        for (word, bytes) in words.clone().zip(&worker.builder.table.0[words]) {
            let mut matches = bytes_equal_to(bytes.load(Relaxed), entry);
            while matches != 0 {
                worker.expand(self, 8 * word + matches.trailing_zeros() as usize / 8)?;
                matches &= matches - 1;
                expanded += 1;
            }
        }
        while !(worker.batch.is_empty() && worker.unscanned.is_empty()) {
            match worker.unscanned.pop() {
                Some(rank) => worker.expand(self, rank)?,
                None => worker.enter_batch()?,
            }
        }
        Ok(expanded)
    }
}

/// One thread's share of a layer.
pub(crate) struct Worker<'a> {
    builder: &'a Builder<'a>,
    distance: Cost,
    /// Ranks with a distance that may improve on the table's.
    batch: Vec<(usize, Cost)>,
    /// Ranks that joined this layer by a move of cost 0, perhaps behind the scan.
    unscanned: Vec<usize>,
    /// Where predecessors at a cost of 1 go, unless it is empty.
    draft: &'a mut [u8],
    /// The predecessors met since the last report.
    moves: u64,
}

impl<'a> Worker<'a> {
    fn new(builder: &'a Builder<'a>, distance: Cost, draft: Option<&'a mut Draft>) -> Self {
        let draft =
            draft.map_or(&mut [][..], |draft| &mut draft.as_flattened_mut()[..builder.size]);
        Self { builder, distance, batch: Vec::new(), unscanned: Vec::new(), draft, moves: 0 }
    }

    #[inline(always)]
    fn expand<A: Abstraction>(&mut self, abstraction: &A, rank: usize) -> Result<()> {
        let (batch, draft, distance) = (&mut self.batch, &mut *self.draft, self.distance);
        let (table, mut moves) = (&self.builder.table, 0);
        abstraction.predecessors(
            &abstraction.unrank(rank),
            #[inline(always)]
            |before, cost| {
                let rank = abstraction.rank(&before);
                moves += 1;
                if let (1, Some(entry)) = (cost, draft.get_mut(rank)) {
                    *entry = !(distance as u8 + 1);
                } else {
                    hardware::prefetch(&*table.0, rank / 8);
                    batch.push((rank, distance + cost.min(FARTHEST + 1)));
                }
            },
        );
        self.moves += moves;
        if self.batch.len() >= BATCH { self.enter_batch() } else { Ok(()) }
    }

    fn enter_batch(&mut self) -> Result<()> {
        let &Builder { abstraction, size, ref table, ref has_layer, .. } = self.builder;
        for group in self.batch.chunks(64) {
            // Most ranks improve no entry, and a branch on that would be mispredicted. So the answers are gathered
            // as bits.
            let mut improving = 0_u64;
            for &(rank, distance) in group.iter().rev() {
                if rank >= size {
                    return Err(rank_too_large(abstraction, rank));
                }
                let known = Cost::from(!table.get(rank));
                improving = 2 * improving + u64::from(distance.min(FARTHEST) < known);
            }
            while improving != 0 {
                let (rank, distance) = group[improving.trailing_zeros() as usize];
                improving &= improving - 1;
                if distance > FARTHEST || table.raise(rank, !(distance as u8)) {
                    let flag = &has_layer[distance.min(FARTHEST + 1) as usize];
                    // Writing only once keeps the flags' cache lines shared between threads.
                    if !flag.load(Relaxed) {
                        flag.store(true, Relaxed);
                    }
                    if distance == self.distance {
                        self.unscanned.push(rank);
                    }
                }
            }
        }
        self.batch.clear();
        Ok(())
    }
}
