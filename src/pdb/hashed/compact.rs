//! Pattern databases that need no ranking, and keep no patterns.

use std::fmt;
use std::hash::Hash;
use std::sync::LazyLock;
use std::time::Duration;

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::build;
use super::build::HashedSpace;
use super::keys::{Backwards, Keys, walk};
use super::ribbon::{Ribbon, Solution};
use crate::heuristic::check_numbers;
use crate::heuristic::{Heuristic, Stage, Step};
use crate::pdb::KeyedDistances;
use crate::pdb::buffer::Buffer;
use crate::pdb::cache::{Identity, mapped};
use crate::puzzle::{Reversible, Symmetries};
use crate::setup::Setup;
use crate::{Cost, Error, Puzzle, Result};

/// A pattern database that needs only a function from a state to its pattern.
///
/// It searches backwards from the goals on all cores, keeping one state for each pattern. So states with
/// the same pattern must have predecessors with the same patterns at the same costs: the function may
/// forget only what does not decide which moves are legal. Patterns are told apart by their `Hash` alone,
/// which must cover all of a pattern, as a derived one does.
///
/// The finished table takes about 4½ bits a pattern if there are up to 16 different distances, and
/// a bit more for each doubling of those. Building it takes 40 to 60 bytes a pattern, besides the states
/// that wait. It is exact up to 2³² − 1, but gives a dead end some arbitrary estimate.
///
/// It is cached if the puzzle has a [`cache_key`](Puzzle::cache_key), and then only for this very
/// executable, so that no edit of the puzzle meets a stale table.
///
/// ```
/// use deepen::heuristic::CompactDatabase;
/// use deepen::puzzles::pancake::{Pancake, Stack};
/// use deepen::{Heuristic, setup::Setup};
///
/// let puzzle = Pancake::new(8)?;
/// let largest = |stack: &Stack| puzzle.sizes(stack).iter().map(|&size| size.max(4)).collect::<Vec<_>>();
/// let table = CompactDatabase::build(&puzzle, "largest four", largest, &Setup::new())?;
/// assert_eq!(table.estimate(&puzzle, &puzzle.stack(&[1, 2, 3, 4, 5, 6, 8, 7])?).0, 3);
/// # Ok::<(), deepen::Error>(())
/// ```
pub struct CompactDatabase<P: Puzzle, F> {
    distances: Ribbon,
    words: Buffer,
    keys: Keys<P, F>,
}

/// A ribbon's shape and words.
type Parts = [Buffer; 2];

impl<P: Reversible, K: Hash, F: Fn(&P::State) -> K + Sync> CompactDatabase<P, F> {
    /// The distances of all patterns from which a goal can be reached. `name` tells `pattern` from this
    /// program's other such functions, so it includes any parameter that the function has.
    ///
    /// # Errors
    /// [`Error::Stopped`] if they do not fit the memory budget, or the work is cancelled.
    pub fn build(puzzle: &P, name: &str, pattern: F, setup: &Setup) -> Result<Self> {
        let keys =
            Keys { pattern, symmetries: Vec::new(), image: |_, state: &P::State, _| state.clone() };
        Self::with_keys(puzzle, name, keys, setup)
    }

    /// The same with one entry for each class of patterns under these `symmetries`. They must form a
    /// group, and each must take states with the same pattern to states with the same pattern.
    ///
    /// # Errors
    /// As for [`build`](Self::build), and [`Error::Invalid`] if some samples show that they do not.
    pub fn build_by_class(
        puzzle: &P,
        name: &str,
        pattern: F,
        symmetries: impl IntoIterator<Item = usize>,
        setup: &Setup,
    ) -> Result<Self>
    where
        P: Symmetries,
    {
        let symmetries: Vec<_> = symmetries.into_iter().filter(|&symmetry| symmetry != 0).collect();
        check_numbers(&symmetries, puzzle.symmetries())?;
        let keys = Keys { pattern, symmetries, image: P::image };
        keys.test_symmetries(puzzle).map_err(|cause| Error::Invalid(format!("{name}: {cause}")))?;
        Self::with_keys(puzzle, name, keys, setup)
    }

    fn with_keys(puzzle: &P, name: &str, keys: Keys<P, F>, setup: &Setup) -> Result<Self> {
        let space = Backwards { puzzle, keys: &keys };
        let mut build = || {
            let shards = build::build(&space, puzzle.goals(), name, setup);
            setup.progress().finish(name);
            solve(&shards?, setup)
        };
        let mut fingerprint = || {
            let mut hash = Xxh3::new();
            hash.update(
                format!("{} {:?}", std::any::type_name::<(P, F)>(), keys.symmetries).as_bytes(),
            );
            let mut record = |key: u128, cost| hash.update(&(key ^ u128::from(cost)).to_le_bytes());
            space.sample(&mut record);
            walk(puzzle, |state, cost| record(space.key(state), cost));
            hash
        };
        let [shape, words] =
            fetch(puzzle.cache_key().as_deref(), name, &mut fingerprint, &mut build, setup)?;
        Ok(Self { distances: Ribbon::read(&mut shape.numbers(), &mut 0), words, keys })
    }
}

impl<P: Puzzle, F> CompactDatabase<P, F> {
    /// The memory it takes.
    pub fn bytes(&self) -> usize {
        self.distances.bytes()
    }
}

/// The size is not known beforehand, so there is no forecast: the work is counted as it is done.
fn fetch(
    puzzle: Option<&str>,
    name: &str,
    fingerprint: &mut dyn FnMut() -> Xxh3,
    build: &mut dyn FnMut() -> Result<Parts>,
    setup: &Setup,
) -> Result<Parts> {
    static EXECUTABLE: LazyLock<Option<u128>> = LazyLock::new(|| {
        std::env::current_exe().and_then(std::fs::read).ok().map(|it| xxh3_128(&it))
    });
    let Some(puzzle) = puzzle.filter(|_| setup.cache().is_some()) else { return build() };
    // Hashing the executable alone costs more than an easy instance.
    setup.afford(Duration::from_millis(2))?;
    let Some(executable) = *EXECUTABLE else { return build() };
    let mut hash = fingerprint();
    hash.update(&executable.to_le_bytes());
    hash.update(&(puzzle.len() as u64).to_le_bytes());
    let identity = Identity::new(format!("{puzzle}, {name}"), hash.digest128());
    mapped::fetch(&identity, Duration::ZERO, setup, build)
}

fn solve(shards: &[KeyedDistances], setup: &Setup) -> Result<Parts> {
    let entries = shards.iter().flat_map(KeyedDistances::entries);
    let mut entries = entries.map(|(key, distance)| ((key >> 64) as u64, distance));
    let count = shards.iter().map(KeyedDistances::len).sum();
    let Solution { shape, words } = Solution::new(count, &mut entries, 0, setup)?;
    Ok([
        Buffer::of_numbers(shape, setup.memory())?,
        Buffer::of_numbers(words.iter().copied(), setup.memory())?,
    ])
}

impl<P: Puzzle, K: Hash, F: Fn(&P::State) -> K + Send + Sync> Heuristic<P>
    for CompactDatabase<P, F>
{
    /// The hash of the state's pattern.
    type Memo = u64;

    #[inline(always)]
    fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, u64) {
        let hash = self.keys.least(puzzle, state).0;
        (self.distances.get(&self.words, hash).unwrap_or(0), hash)
    }

    #[inline(always)]
    fn prefetch(&self, puzzle: &P, _: &u64, step: Step<P>) -> bool {
        self.distances.prefetch(&self.words, self.keys.least(puzzle, step.child()).0);
        true
    }

    /// The first does nothing: a state that was just written a byte at a time is slow to read whole.
    #[inline(always)]
    fn stages(&self) -> usize {
        3
    }

    #[inline(always)]
    fn update_stage(
        &self,
        puzzle: &P,
        Stage { number, memo, .. }: Stage<u64>,
        step: Step<P>,
    ) -> Cost {
        if number == 1 {
            *memo = self.keys.least(puzzle, step.child()).0;
            self.distances.prefetch(&self.words, *memo);
        }
        if number == 2 { self.distances.get(&self.words, *memo).unwrap_or(0) } else { 0 }
    }
}

impl<P: Puzzle, F> fmt::Debug for CompactDatabase<P, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CompactDatabase").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}
