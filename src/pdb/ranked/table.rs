//! The distances of an abstraction, by rank.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3;

use super::abstraction::Abstraction;
use super::distances::Distances;
use super::layers::{self, Expand};
use super::{validate, wide};
use crate::pdb::cache::{Identity, plain};
use crate::setup::Setup;
use crate::{Cost, Error, Result};

/// Nominal prices of an entry, in nanoseconds on one core.
const BUILD_PRICE: u64 = 40;
const SCAN_PRICE: u64 = 4;
/// Less work than this does not repay starting a thread for each layer.
const PATTERNS_PER_THREAD: u64 = 100_000;

/// The distance from each pattern of an [`Abstraction`] to its nearest goal. Clones share it.
///
/// An entry takes one byte while all distances are below 255, and eight otherwise.
#[derive(Clone)]
pub struct Table(Arc<Distances>);

impl Table {
    /// The table of `abstraction`: the one that `setup` already has, or else the one in its cache,
    /// or else a new one, built on all its threads and then stored in the cache.
    ///
    /// # Errors
    /// [`Error::Stopped`] if it does not fit the memory budget or is cancelled, and
    /// [`Error::Invalid`] if the abstraction gives a rank that its size does not allow.
    pub fn build<A: Abstraction>(abstraction: &A, setup: &Setup) -> Result<Self> {
        whole(abstraction, &identify(abstraction, setup)?, setup).map(Self)
    }

    /// A table that is exact for the `patterns` nearest the goals, and the rest of their layer. All
    /// others get the next distance. It is much quicker to build, and is not kept in the cache.
    ///
    /// # Errors
    /// As for [`build`](Self::build).
    pub fn build_partial<A: Abstraction>(
        abstraction: &A,
        patterns: usize,
        setup: &Setup,
    ) -> Result<Self> {
        partial(abstraction, &identify(abstraction, setup)?, patterns, setup).map(Self)
    }

    /// The distance at `index`, or [`UNREACHABLE`](crate::UNREACHABLE).
    ///
    /// # Panics
    /// If `index` is not below [`entries`](Self::entries).
    #[inline(always)]
    pub fn distance(&self, index: usize) -> Cost {
        self.0.get(index)
    }

    /// Starts loading the entry at `index`, which will be read soon.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        self.0.prefetch(index);
    }

    /// The number of entries.
    #[inline]
    pub fn entries(&self) -> usize {
        self.0.len()
    }

    /// The memory it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(self.0.words())
    }

    pub(crate) fn distances(&self) -> &Distances {
        &self.0
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("entries", &self.entries()).finish_non_exhaustive()
    }
}

fn whole(abstraction: &dyn Expand, identity: &Identity, setup: &Setup) -> Result<Arc<Distances>> {
    let (entries, price) = (abstraction.table_len(), build_price(abstraction));
    setup.once(&identity.file_name(), price, || {
        setup.require_room(entries)?;
        plain::fetch(identity, entries, price, setup, &|| fill(abstraction, u64::MAX, setup))
    })
}

pub(super) fn build_price(abstraction: &dyn Expand) -> Duration {
    Duration::from_nanos(BUILD_PRICE.saturating_mul(abstraction.table_len() as u64))
}

fn partial(
    abstraction: &dyn Expand,
    identity: &Identity,
    patterns: usize,
    setup: &Setup,
) -> Result<Arc<Distances>> {
    let name = format!("{} near {patterns}", identity.file_name());
    let (size, patterns) = (abstraction.count() as u64, patterns.min(abstraction.count()) as u64);
    let price =
        BUILD_PRICE.saturating_mul(patterns).saturating_add(SCAN_PRICE.saturating_mul(size));
    let price = Duration::from_nanos(price);
    setup.once(&name, price, || {
        let threads = setup.threads().min((patterns / PATTERNS_PER_THREAD) as usize);
        setup.require_room(abstraction.count())?;
        setup.afford(price)?;
        fill(abstraction, patterns, &setup.clone().with_threads(threads))
    })
}

/// Builds the table, up to the layer that passes `most_patterns` if any does.
///
/// It tries bytes first: that search is parallel, and it soon meets a distance that is too large.
pub(crate) fn fill(
    abstraction: &dyn Expand,
    most_patterns: u64,
    setup: &Setup,
) -> Result<Distances> {
    let (mut patterns, mut horizon) = (0, None);
    let bytes = layers::search(abstraction, setup, &mut |distance, layer| {
        patterns += layer;
        horizon = (patterns > most_patterns).then_some(distance + 1);
        Ok(horizon.is_none())
    });
    let built = bytes.and_then(|bytes| match bytes {
        Some(bytes) => Ok((bytes, horizon)),
        None => wide::build(abstraction, most_patterns, setup),
    });
    setup.progress().finish(&abstraction.name());
    let (table, horizon) = built?;
    let mut table = table.fold(abstraction.table_len(), setup.memory())?;
    if let Some(horizon) = horizon {
        table.cap(horizon);
    }
    Ok(table)
}

/// Checks `abstraction`, and names its table.
pub(crate) fn identify<A: Abstraction>(abstraction: &A, setup: &Setup) -> Result<Identity> {
    let (name, size, entries) = (abstraction.key(), abstraction.size(), abstraction.entries());
    if entries == 0 || entries > size {
        return Err(Error::Invalid(format!("{name}: found {entries} entries for {size} ranks")));
    }
    setup.validate(|| validate::ranking_fault(abstraction))?;
    // The fingerprint alone costs more than an easy instance.
    setup.afford(Duration::from_micros(100))?;
    Ok(Identity::plain(name, entries, fingerprint(abstraction)))
}

/// A hash of the moves near the goals. People edit an abstraction and forget its key; with this
/// in its name, the old table is then not found.
fn fingerprint<A: Abstraction>(abstraction: &A) -> u64 {
    const PATTERNS: usize = 512;
    let mut hash = Xxh3::new();
    let mut record = |number: u64| hash.update(&number.to_le_bytes());
    record(abstraction.size() as u64);
    let mut queue: Vec<_> = abstraction.goals().into_iter().take(PATTERNS / 8).collect();
    let mut seen = foldhash::HashSet::default();
    while seen.len() < PATTERNS
        && let Some(pattern) = queue.pop()
    {
        let rank = abstraction.rank(&pattern);
        record(rank as u64);
        if seen.insert(rank) {
            abstraction.predecessors(&pattern, |before, cost| {
                record(abstraction.rank(&before) as u64);
                record(cost);
                queue.push(before);
            });
        }
    }
    hash.digest()
}
