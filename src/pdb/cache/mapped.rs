//! Files of format 2, which hold the buffers of any table.

use std::fs::{File, TryLockError};
use std::io::Read;
use std::time::Duration;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::identity::{Identity, read_numbers, warn_of_damage};
use super::writing;
use crate::Result;
use crate::pdb::buffer::{Buffer, BufferMut};
use crate::setup::Setup;

/// A thread hashes this many bytes at a time.
const PIECE: usize = 4 << 20;

/// How a file's parts get into memory.
#[derive(Clone, Copy)]
pub(super) enum Loading {
    /// This is quick, and processes share one copy.
    Map,
    /// The table gets huge pages whatever the file system, which makes random look-ups faster.
    Read,
}

impl Loading {
    /// The nominal time that it takes to load and hash so many `bytes`.
    pub(super) fn price(self, bytes: u64) -> Duration {
        Duration::from_nanos(match self {
            Self::Map => bytes / 8,
            Self::Read => bytes,
        })
    }
}

/// Maps a table from the cache of `setup`. If it is not there, calls `build` and stores the result.
///
/// A table consists of a fixed number of buffers. `price` is about how long `build` takes on one core: see
/// [`Setup::afford`]. While another process builds the same table, this one waits for it. The
/// [module's page](super) has an example.
///
/// # Errors
/// Those of `build`, and [`Error::Stopped`](crate::Error::Stopped) if the table does not fit in memory, or the
/// work is cancelled or put off. A cache that cannot be read or written is no error.
pub fn fetch<const PARTS: usize>(
    identity: &Identity,
    price: Duration,
    setup: &Setup,
    mut build: impl FnMut() -> Result<[Buffer; PARTS]>,
) -> Result<[Buffer; PARTS]> {
    fetch_with(Loading::Map, identity, price, setup, &mut build)
}

pub(super) fn fetch_with<const PARTS: usize>(
    loading: Loading,
    identity: &Identity,
    price: Duration,
    setup: &Setup,
    build: &mut dyn FnMut() -> Result<[Buffer; PARTS]>,
) -> Result<[Buffer; PARTS]> {
    writing::load_or_build(identity, price, setup, &|| load(loading, identity, setup), || {
        let parts = build()?;
        store(identity, &parts, setup)?;
        Ok(parts)
    })
}

/// What is known of a table before it is built. See [`require_all`].
#[derive(Clone, Debug)]
pub struct Plan {
    /// Which table it is.
    pub identity: Identity,
    /// About how long it takes to build on one core.
    pub price: Duration,
    /// A lower bound on the memory that it needs.
    pub least_bytes: usize,
}

/// Checks that all of these tables can be had. Call it before you [`fetch`] tables that are useful only
/// together, so that no time is spent on the first when the last must fail.
///
/// # Errors
/// [`Error::Stopped`](crate::Error::Stopped) if they do not all fit in memory, or if `setup` cannot
/// [afford](Setup::afford) those that are not in the cache.
pub fn require_all(plans: &[Plan], setup: &Setup) -> Result<()> {
    let plans = plans.iter().unique_by(|plan| plan.identity.file_name());
    let absent = plans.filter(|plan| !setup.has(&plan.identity.file_name())).collect_vec();
    setup
        .require_room(absent.iter().map(|plan| plan.least_bytes).fold(0, usize::saturating_add))?;
    let missing = absent.iter().filter(|plan| plan.identity.open(setup).is_none());
    Ok(setup.could_afford(missing.map(|plan| plan.price).sum())?)
}

/// The length of a first part that makes the second begin on a cache line of its own.
#[cfg(feature = "twisty")]
pub(crate) fn padding<const PARTS: usize>(identity: &Identity) -> usize {
    const CACHE_LINE: usize = 64;
    CACHE_LINE - (identity.header.len() + 8 * (PARTS + 1)) % CACHE_LINE
}

/// `None` if the file is missing or damaged.
fn load<const PARTS: usize>(
    loading: Loading,
    identity: &Identity,
    setup: &Setup,
) -> Result<Option<[Buffer; PARTS]>> {
    let Some((file, path)) = identity.open(setup) else { return Ok(None) };
    // Eviction spares a locked table: on NFS, deleting it would end a search on another machine.
    // Linux holds the lock for as long as the file is mapped.
    if matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)) {
        return Ok(None);
    }
    let parts = load_parts(loading, file, identity.header.len(), setup)?;
    if parts.is_none() {
        warn_of_damage(&path, setup);
    }
    Ok(parts)
}

/// The parts that follow the `header` bytes of `file`, if they are whole.
fn load_parts<const PARTS: usize>(
    loading: Loading,
    mut file: File,
    header: usize,
    setup: &Setup,
) -> Result<Option<[Buffer; PARTS]>> {
    let (Ok(lengths), Ok([expected])) = (read_numbers::<PARTS>(&mut file), read_numbers(&mut file))
    else {
        return Ok(None);
    };
    let mut offset = (header + 8 * (PARTS + 1)) as u64;
    let end = lengths.into_iter().fold(offset, u64::saturating_add);
    if !file.metadata().is_ok_and(|metadata| metadata.len() == end) {
        return Ok(None);
    }
    setup.afford(loading.price(end))?;
    let mut parts = Vec::new();
    for length in lengths {
        let len = usize::try_from(length).unwrap_or(usize::MAX);
        parts.extend(match loading {
            Loading::Map => Some(Buffer::map(&file, offset, len, setup.memory())?),
            Loading::Read => read(&mut file, len, setup)?,
        });
        offset += length;
    }
    let is_whole = checksum(&parts, setup)? == expected;
    Ok(parts.try_into().ok().filter(|_| is_whole))
}

/// The next `len` bytes of `file`, if they can be read.
fn read(file: &mut File, len: usize, setup: &Setup) -> Result<Option<Buffer>> {
    let mut part = BufferMut::zeroed(len, setup.memory())?;
    for piece in part.chunks_mut(PIECE) {
        setup.cancel().check()?;
        if file.read_exact(piece).is_err() {
            return Ok(None);
        }
    }
    Ok(Some(part.freeze()?))
}

fn store(identity: &Identity, parts: &[Buffer], setup: &Setup) -> Result<()> {
    if setup.cache().is_some() {
        let numbers = parts.iter().map(|part| part.len() as u64).chain([checksum(parts, setup)?]);
        let numbers = numbers.flat_map(u64::to_le_bytes).collect_vec();
        let all = [&numbers[..]].into_iter().chain(parts.iter().map(|part| &**part));
        writing::store(identity, &all.collect_vec(), setup);
    }
    Ok(())
}

/// Reading every page here also spares the search its page faults.
fn checksum(parts: &[Buffer], setup: &Setup) -> Result<u64> {
    let pieces = parts.iter().flat_map(|part| part.chunks(PIECE)).collect_vec();
    // A small table does not repay starting a thread.
    let bytes = parts.iter().map(|part| part.len()).sum::<usize>();
    let setup = setup.clone().with_threads(setup.threads().min(bytes.div_ceil(PIECE)));
    let hashes =
        setup.in_parallel(pieces.len(), |piece| Ok(xxh3_64(pieces[piece]).to_le_bytes()))?;
    Ok(xxh3_64(hashes.as_flattened()))
}
