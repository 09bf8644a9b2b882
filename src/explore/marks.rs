//! Breadth-first search in two bits a state (Korf, 2008), on all cores.
//!
//! Each rank is marked as new, in the current layer, in the next layer, or old. A layer is found by scanning for its
//! mark. In an undirected space, once the current layer outnumbers the new states, the search scans the new states
//! instead, and checks each for a neighbour in the layer.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::pdb::{Abstraction, Ranks, rank_too_large};
use crate::setup::Setup;
use crate::threads::Pool;
use crate::{Cost, Result, hardware};

const NEW: u64 = 0;
const CURRENT: u64 = 1;
const NEXT: u64 = 2;
const MARKS_A_WORD: usize = 32;
/// The low bit of each mark.
const LOW_BITS: u64 = u64::MAX / 3;
/// Threads take this many words at a time.
const CHUNK: usize = 1 << 12;
/// This many states are expanded before their neighbours are looked up, so that cache misses overlap.
const BATCH: usize = 64;

/// The bytes needed to mark `states` states.
pub(super) fn bytes_for(states: usize) -> usize {
    states.div_ceil(MARKS_A_WORD) * size_of::<u64>()
}

/// The kernel: the only part of the search that is compiled for each abstraction.
pub(super) trait Neighbours: Ranks {
    fn is_undirected(&self) -> bool;

    /// Finds the predecessors of the batch's states, and starts loading their marks.
    fn expand(&self, batch: &mut Batch, marks: &[AtomicU64]);
}

#[derive(Default)]
pub(super) struct Batch {
    states: Vec<usize>,
    neighbours: Vec<usize>,
    /// For each state, where its neighbours end.
    ends: Vec<usize>,
    has_other_costs: bool,
}

impl<A: Abstraction> Neighbours for A {
    fn is_undirected(&self) -> bool {
        Abstraction::is_undirected(self)
    }

    fn expand(&self, batch: &mut Batch, marks: &[AtomicU64]) {
        let Batch { states, neighbours, ends, has_other_costs } = batch;
        for &state in &*states {
            self.predecessors(
                &self.unrank(state),
                #[inline(always)]
                |before, cost| {
                    let rank = self.rank(&before);
                    hardware::prefetch(marks, rank / MARKS_A_WORD);
                    neighbours.push(rank);
                    *has_other_costs |= cost != 1;
                },
            );
            ends.push(neighbours.len());
        }
    }
}

/// Calls `go_on` with each distance and its number of states, until `go_on` returns `false`. Returns `false` if some
/// move does not cost 1.
pub(super) fn count(
    space: &dyn Neighbours,
    setup: &Setup,
    go_on: &mut dyn FnMut(Cost, u64) -> Result<bool>,
) -> Result<bool> {
    let _memory = setup.memory().reserve(bytes_for(space.count()))?;
    let marks = hardware::zeroed(space.count().div_ceil(MARKS_A_WORD))?;
    let search =
        Search { space, setup, task: space.name(), pool: Pool::new(setup.threads()), marks };
    let counted = search.run(go_on);
    setup.progress().finish(&search.task);
    counted
}

struct Search<'a> {
    space: &'a dyn Neighbours,
    setup: &'a Setup,
    task: String,
    pool: Pool,
    marks: Vec<AtomicU64>,
}

impl Search<'_> {
    fn run(&self, go_on: &mut dyn FnMut(Cost, u64) -> Result<bool>) -> Result<bool> {
        let size = self.space.count();
        // The unused marks of the last word are set to old.
        if let (Some(last), used @ 1..) = (self.marks.last(), size % MARKS_A_WORD) {
            last.store(u64::MAX << (2 * used), Relaxed);
        }
        for goal in self.space.goal_ranks() {
            self.setup.cancel().check()?;
            self.check_ranks(&[goal])?;
            self.mark_next(goal);
        }
        let (mut unseen, mut distance) = (size as u64, 0);
        loop {
            let layer = self.sum_over_chunks(&|words, _| Ok(self.begin_layer(words)))?;
            unseen -= layer;
            // Unless the costs are known, a free move may yet add to the layer.
            let is_undirected = self.space.is_undirected();
            if layer == 0 || is_undirected && !go_on(distance, layer)? {
                return Ok(true);
            }
            self.setup.progress().advance(&self.task, size as u64 - unseen, size as u64);
            let from = if is_undirected && unseen < layer { NEW } else { CURRENT };
            if self.sum_over_chunks(&|words, batch| self.expand(words, from, batch))? > 0 {
                return Ok(false);
            }
            if !is_undirected && !go_on(distance, layer)? {
                return Ok(true);
            }
            distance += 1;
        }
    }

    fn sum_over_chunks(
        &self,
        work: &(dyn Fn(Range<usize>, &mut Batch) -> Result<u64> + Sync),
    ) -> Result<u64> {
        let (next, words) = (AtomicUsize::new(0), self.marks.len());
        let sums = self.pool.run(words.div_ceil(CHUNK), || {
            let (mut batch, mut sum) = (Batch::default(), 0);
            while let first = next.fetch_add(CHUNK, Relaxed)
                && first < words
            {
                self.setup.cancel().check()?;
                sum += work(first..words.min(first + CHUNK), &mut batch)?;
            }
            Ok(sum)
        })?;
        Ok(sums.into_iter().sum())
    }

    /// Makes the current layer old and the next one current. Returns the size of the new current layer.
    fn begin_layer(&self, words: Range<usize>) -> u64 {
        let mut states = 0;
        for word in &self.marks[words] {
            let marks = word.load(Relaxed);
            let (current, next) = (marked(marks, CURRENT), marked(marks, NEXT));
            if current | next != 0 {
                word.store((marks | current << 1) ^ (next * 3), Relaxed);
                states += u64::from(next.count_ones());
            }
        }
        states
    }

    /// Finds more of the next layer, from the states in these `words` that have the mark `from`.
    /// Gives 1 if it met a move that costs other than 1.
    fn expand(&self, words: Range<usize>, from: u64, batch: &mut Batch) -> Result<u64> {
        for (place, word) in words.clone().zip(&self.marks[words]) {
            let mut due = marked(word.load(Relaxed), from);
            while due != 0 {
                batch.states.push(place * MARKS_A_WORD + due.trailing_zeros() as usize / 2);
                due &= due - 1;
            }
            if batch.states.len() >= BATCH {
                self.expand_batch(from, batch)?;
            }
        }
        self.expand_batch(from, batch)?;
        Ok(batch.has_other_costs.into())
    }

    fn expand_batch(&self, from: u64, batch: &mut Batch) -> Result<()> {
        self.space.expand(batch, &self.marks);
        let Batch { states, neighbours, ends, .. } = batch;
        self.check_ranks(neighbours)?;
        // Branches on the marks would be mispredicted, so the matches are first moved to the front without branching.
        let mut found = 0;
        if from == CURRENT {
            for place in 0..neighbours.len() {
                let rank = neighbours[place];
                neighbours[found] = rank;
                found += usize::from(self.mark(rank) == NEW);
            }
            neighbours[..found].iter().for_each(|&rank| self.mark_next(rank));
        } else {
            let mut start = 0;
            for (place, &end) in ends.iter().enumerate() {
                let is_near = |near, &rank: &usize| near | (self.mark(rank) == CURRENT);
                states[found] = states[place];
                found += usize::from(neighbours[start..end].iter().fold(false, is_near));
                start = end;
            }
            states[..found].iter().for_each(|&rank| self.mark_next(rank));
        }
        for list in [states, neighbours, ends] {
            list.clear();
        }
        Ok(())
    }

    fn check_ranks(&self, ranks: &[usize]) -> Result<()> {
        let size = self.space.count();
        let too_large = ranks.iter().find(|&&rank| rank >= size);
        too_large.map_or(Ok(()), |&rank| Err(rank_too_large(self.space, rank)))
    }

    #[inline(always)]
    fn mark(&self, rank: usize) -> u64 {
        self.marks[rank / MARKS_A_WORD].load(Relaxed) >> (rank % MARKS_A_WORD * 2) & 3
    }

    /// Puts a state in the next layer. It must be new, or have just been put there by another thread.
    #[inline(always)]
    fn mark_next(&self, rank: usize) {
        self.marks[rank / MARKS_A_WORD].fetch_or(NEXT << (rank % MARKS_A_WORD * 2), Relaxed);
    }
}

/// The low bit of each of the `marks` that equals `mark`.
#[inline(always)]
fn marked(marks: u64, mark: u64) -> u64 {
    let difference = marks ^ (mark * LOW_BITS);
    !(difference | difference >> 1) & LOW_BITS
}
