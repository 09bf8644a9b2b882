//! The states near the goal, as Bloom filters.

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

/// The states near the goal, as one Bloom filter for each distance. It needs no pattern and stores no state.
///
/// A state that is missing from the filter for some distance is farther away than that. A filter wrongly
/// accepts about one state in thirty, which only lowers that state's estimate.
#[derive(Debug)]
pub struct Perimeter {
    /// The filter for the greatest distance, which rejects nearly all states.
    outer: Buffer,
    /// The others one after another, and where each ends.
    inner: Buffer,
    ends: Vec<usize>,
}

impl Perimeter {
    /// Builds as many filters as fit in about `bytes`, or takes them from the cache of `setup`.
    ///
    /// The moves of `puzzle` must cost 1 and have inverses, and `goal` must be its only goal. All bits of a
    /// state's `hash` should look random. The `identity` must cover the puzzle, the hash and the size.
    ///
    /// # Errors
    /// [`Error::Stopped`](crate::Error::Stopped) if the work is cancelled, put off or out of memory.
    pub fn fetch<P: Puzzle>(
        puzzle: &P,
        goal: &P::State,
        hash: impl Fn(&P::State) -> u64,
        identity: &Identity,
        bytes: usize,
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
                // The number of paths is expected to grow by the same factor as last time.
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
        let build = || {
            let parts = fill();
            setup.progress().finish(identity.key());
            parts
        };
        let [ends, inner, outer] =
            mapped::fetch(identity, price, &setup.caching_if_expensive(price), build)?;
        Ok(Self { ends: ends.numbers().map(|end| end as usize).collect(), inner, outer })
    }

    /// Starts loading what [`distance`](Self::distance) reads first.
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        hardware::prefetch(&self.outer, WORD * scale(hash, self.outer.len() / WORD));
    }

    /// A lower bound on the distance of the state with this `hash`.
    #[inline(always)]
    pub fn distance(&self, hash: u64) -> usize {
        if lacks(&self.outer, hash) {
            return self.ends.len();
        }
        let mut filters = self.ends.array_windows().map(|&[start, end]| &self.inner[start..end]);
        filters.rposition(|filter| lacks(filter, hash)).map_or(0, |distance| distance + 1)
    }

    /// The memory that the filters take.
    pub fn bytes(&self) -> usize {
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
