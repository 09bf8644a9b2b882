//! Finished hashed tables, for a heuristic that computes its own keys.

use std::fmt;

use super::distances::HashedDistances;
use super::keyed::Key;
use super::ribbon::Stored;
use super::table::{self, Table};
use crate::limits::Memory;
use crate::pdb::buffer::Buffer;
use crate::setup::Setup;
use crate::{Cost, Result};

/// A table with more entries than this drops its keys.
const MOST_WITH_KEYS: usize = 1 << 16;
/// These bits replace the key of an entry. With them, at most one missing key in 256 seems to be in the table.
const CHECK_BITS: usize = 8;

/// Some finished tables of distances by key, for a heuristic that computes its own keys.
///
/// A [`CompactDatabase`](super::CompactDatabase) stores its distances in the same way, and is easier to use. Take
/// this type to search a simplified puzzle of your own, to limit a table's size, or to add up several tables.
///
/// A table of up to 65,536 entries keeps its keys. A larger one takes about 13 bits an entry, and gives up to one in
/// 256 of the keys that it lacks an estimate that is lower than it could be.
///
/// ```
/// use deepen::Cost;
/// use deepen::heuristic::{HashedDistances, HashedSpace, HashedTables};
/// use deepen::setup::Setup;
///
/// /// Any number of steps down to zero, each of which costs 2.
/// struct Stairs;
///
/// impl HashedSpace for Stairs {
///     type State = u64;
///
///     fn goals(&self) -> impl IntoIterator<Item = u64> {
///         [0]
///     }
///
///     fn key(&self, &step: &u64) -> u128 {
///         step.into()
///     }
///
///     fn predecessors<E>(
///         &self,
///         &step: &u64,
///         mut visit: impl FnMut(u64, Cost) -> Result<(), E>,
///     ) -> Result<(), E> {
///         visit(step + 1, 2)
///     }
/// }
///
/// let setup = Setup::new();
/// let buffers = HashedTables::pack(1, &setup, |_| HashedDistances::search(&Stairs, 100, &setup, &|_| ()))?;
/// let tables = HashedTables::new(buffers, setup.memory())?;
/// assert_eq!(tables.distance(0, 30), 60);
/// // The search stopped at step 100, so all higher steps get the distance of that one.
/// assert_eq!(tables.distance(0, 5000), 200);
/// # Ok::<(), deepen::Error>(())
/// ```
pub struct HashedTables {
    words: Buffer,
    tables: Vec<Table>,
}

impl HashedTables {
    /// Runs `search(0)` to `search(count - 1)` on all cores, and packs each result as soon as it is found.
    ///
    /// The buffers can be kept in the [cache](crate::heuristic::cache::fetch). [`new`](Self::new) makes tables of them.
    ///
    /// # Errors
    /// Those of `search`, and [`Error::Stopped`](crate::Error::Stopped) if the tables do not fit the memory budget or
    /// the work is cancelled.
    pub fn pack(
        count: usize,
        setup: &Setup,
        search: impl Fn(usize) -> Result<HashedDistances> + Sync,
    ) -> Result<[Buffer; 2]> {
        let stored = setup.in_parallel(count, |table| store(&search(table)?, setup))?;
        table::to_buffers(&stored, setup.memory())
    }

    /// The tables in the two buffers that [`pack`](Self::pack) returned.
    ///
    /// # Errors
    /// [`Error::Stopped`](crate::Error::Stopped) if they do not fit in `memory`.
    pub fn new([shapes, words]: [Buffer; 2], memory: &Memory) -> Result<Self> {
        Ok(Self { tables: Table::read_all(&shapes, memory)?, words })
    }

    /// The number of tables.
    pub fn count(&self) -> usize {
        self.tables.len()
    }

    /// Starts loading the entry that [`distance`](Self::distance) will read.
    #[inline(always)]
    pub fn prefetch(&self, table: usize, key: u128) {
        self.tables[table].prefetch(&self.words, Key::new(key), Key::stable_hash);
    }

    /// The distance of `key` in the table with this number, which must be below [`count`](Self::count).
    ///
    /// A key that the search did not find gets the distance at which the search stopped. If the search was
    /// [complete](HashedDistances::is_complete), that is [`UNREACHABLE`](crate::UNREACHABLE).
    #[inline(always)]
    pub fn distance(&self, table: usize, key: u128) -> Cost {
        self.tables[table].distance(&self.words, Key::new(key), Key::stable_hash)
    }
}

impl fmt::Debug for HashedTables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HashedTables").field("count", &self.count()).finish_non_exhaustive()
    }
}

fn store(distances: &HashedDistances, setup: &Setup) -> Result<Stored> {
    let (by_key, horizon) = (&distances.by_key, distances.horizon);
    let mut exact = by_key.entries().filter(|&(_, distance)| distance < horizon);
    if by_key.len() <= MOST_WITH_KEYS {
        return table::store_with_keys(by_key, &mut exact, horizon, setup.memory());
    }
    let mut hashed = exact.map(|(key, distance)| (key.stable_hash(), distance as u32));
    table::store_as_ribbon(by_key.len(), &mut hashed, CHECK_BITS, horizon, setup)
}
