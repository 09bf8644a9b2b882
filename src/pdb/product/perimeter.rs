//! The states near the goal, as a Bloom filter for each distance. It needs no pattern, and no state is stored.
//!
//! A state that the filter for some distance lacks is farther away. About one in thirty is taken to be there
//! though it is not, which only lowers its estimate.

use std::time::Duration;

use super::perfect::scale;
use crate::pdb::buffer::{Buffer, BufferMut};
use crate::pdb::cache::{Identity, mapped};
use crate::setup::Setup;
use crate::{Puzzle, Result, hardware};

const WORD: usize = size_of::<u64>();
const STATES_A_WORD: usize = 8;
/// A puzzle with few moves would otherwise have thousands of filters.
const GREATEST_RADIUS: usize = 64;
/// So many states are entered together, so that their cache misses overlap.
const BATCH: usize = 1 << 8;
const PRICE_OF_A_STATE: Duration = Duration::from_nanos(25);

pub(crate) struct Perimeter {
    /// The filter for the greatest distance, which turns nearly all states away.
    outer: Buffer,
    /// The others one after another, and where each ends.
    inner: Buffer,
    ends: Vec<usize>,
}

impl Perimeter {
    /// As many filters as fit in about `bytes`, for a puzzle whose moves cost 1 and have inverses.
    pub(crate) fn fetch<P: Puzzle>(
        puzzle: &P,
        goal: &P::State,
        hash: impl Fn(&P::State) -> u64,
        (identity, bytes): (&Identity, usize),
        setup: &Setup,
    ) -> Result<Self> {
        // The last filter that fits fills only some of the room.
        let price = PRICE_OF_A_STATE.mul_f64(bytes as f64 / 3.0);
        let fill = || {
            let (mut inner, mut ends, mut memory) =
                (Vec::new(), vec![0], setup.memory().reserve(0)?);
            let (moves, mut paths, mut size) = (puzzle.moves(goal).into_iter().count(), 1, WORD);
            loop {
                setup.progress().advance(identity.key(), paths as u64, 0);
                let mut outer = BufferMut::zeroed(size, setup.memory())?;
                let words = outer.as_chunks_mut().0;
                let mut filler =
                    Filler { puzzle, hash: &hash, words, batch: Vec::new(), paths: 0, setup };
                filler.visit(goal, None, ends.len() - 1)?;
                filler.flush()?;
                // The next has about as many times more paths as this one.
                let expected = (filler.paths.saturating_mul(filler.paths) / paths).max(1 + moves);
                (paths, size) = (filler.paths, expected.div_ceil(STATES_A_WORD) * WORD);
                if inner.len() + outer.len() + size > bytes || ends.len() > GREATEST_RADIUS {
                    let ends = Buffer::of_numbers(ends, setup.memory())?;
                    return Ok([ends, Buffer::copy_of(&inner, setup.memory())?, outer.freeze()?]);
                }
                memory.resize(inner.len() + outer.len())?;
                inner.extend_from_slice(&outer);
                ends.push(inner.len() as u64);
            }
        };
        let mut build = || {
            let parts = fill();
            setup.progress().finish(identity.key());
            parts
        };
        let [ends, inner, outer] =
            mapped::fetch(identity, price, &setup.caching_if_expensive(price), &mut build)?;
        Ok(Self { ends: ends.numbers().map(|end| end as usize).collect(), inner, outer })
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        hardware::prefetch(&self.outer, WORD * scale(hash, self.outer.len() / WORD));
    }

    /// At most the distance of the state with this `hash`.
    #[inline(always)]
    pub(crate) fn distance(&self, hash: u64) -> usize {
        if lacks(&self.outer, hash) {
            return self.ends.len();
        }
        let mut filters = self.ends.array_windows().map(|&[start, end]| &self.inner[start..end]);
        filters.rposition(|filter| lacks(filter, hash)).map_or(0, |distance| distance + 1)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.inner.len() + self.outer.len()
    }
}

#[inline(always)]
fn lacks(filter: &[u8], hash: u64) -> bool {
    let words = filter.as_chunks().0;
    marks(hash) & !u64::from_le_bytes(words[scale(hash, words.len())]) != 0
}

/// Four bits of one word.
#[inline(always)]
fn marks(hash: u64) -> u64 {
    [0, 6, 12, 18].into_iter().fold(0, |marks, shift| marks | 1 << (hash >> shift & 63))
}

/// A depth-first walk over all paths that the puzzle's pruning leaves.
struct Filler<'a, P, H> {
    puzzle: &'a P,
    hash: &'a H,
    words: &'a mut [[u8; 8]],
    batch: Vec<u64>,
    paths: usize,
    setup: &'a Setup,
}

impl<P: Puzzle, H: Fn(&P::State) -> u64> Filler<'_, P, H> {
    fn visit(&mut self, state: &P::State, last: Option<P::Move>, radius: usize) -> Result<()> {
        let (puzzle, hash) = (self.puzzle, (self.hash)(state));
        hardware::prefetch(self.words, scale(hash, self.words.len()));
        self.batch.push(hash);
        if self.batch.len() == BATCH {
            self.flush()?;
        }
        if radius > 0 {
            for mv in puzzle.moves_after(state, last) {
                self.visit(&puzzle.apply(state, mv), Some(mv), radius - 1)?;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.paths += self.batch.len();
        self.setup.count(PRICE_OF_A_STATE * self.batch.len() as u32)?;
        for hash in self.batch.drain(..) {
            let word = &mut self.words[scale(hash, self.words.len())];
            *word = (u64::from_le_bytes(*word) | marks(hash)).to_le_bytes();
        }
        Ok(())
    }
}
