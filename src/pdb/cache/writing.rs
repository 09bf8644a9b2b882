//! Putting a table into the cache: one process at a time, whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use super::claim::{Claim, remove_leftovers};
use super::eviction::{Eviction, bytes_beside, default_limit};
use super::identity::Identity;
use super::listing::UNFINISHED_EXTENSION;
use super::usage;
use crate::Result;
use crate::setup::Setup;

/// The user is told each time that more than this has been stored.
const WORTH_TELLING: u64 = 100 << 20;
/// Writing can be cancelled after each piece of this size.
const PIECE: usize = 64 << 20;

/// The table that `load` finds, or else the one that `build` makes, if `price` can be afforded.
/// While another process builds it, this one waits.
pub(super) fn load_or_build<T>(
    identity: &Identity,
    price: Duration,
    setup: &Setup,
    load: &dyn Fn() -> Result<Option<T>>,
    build: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let Some(folder) = setup.cache() else {
        return setup.afford(price).and_then(|()| build());
    };
    setup.cache_log().tidy_once(|| remove_leftovers(folder));
    let path = folder.join(identity.file_name());
    let load = || Ok::<_, crate::Error>(load()?.inspect(|_| note_use(&path, setup)));
    let written = || path.metadata().and_then(|it| it.modified()).ok();
    let tried = written();
    if let Some(table) = load()? {
        return Ok(table);
    }
    setup.afford(price)?;
    let _claim = Claim::take(folder, identity, setup)?;
    let stored_meanwhile = if written() == tried { None } else { load()? };
    stored_meanwhile.map_or_else(build, Ok)
}

/// Records that `table` was loaded, which delays or prevents its eviction.
pub(super) fn note_use(table: &Path, setup: &Setup) {
    if !setup.pins_tables() {
        usage::touch(table);
    } else if let Err(error) = usage::unmark(table) {
        let table = table.display();
        setup.progress().warn(&format!("cannot protect {table} from eviction: {error}"));
    }
}

/// Stores the header and `parts`. Failure costs only a warning: the table is in memory all the same.
pub(crate) fn store(identity: &Identity, parts: &[&[u8]], setup: &Setup) {
    let Some(folder) = setup.cache() else { return };
    match write(folder, identity, parts, setup) {
        Err(error) if error.kind() != ErrorKind::Interrupted => {
            let (key, folder) = (&identity.key, folder.display());
            setup.progress().warn(&format!("cannot keep the table \"{key}\" in {folder}: {error}"));
        }
        _ => {}
    }
}

/// Writes under another name and then renames, so that a reader sees a whole file or none. The checksum catches a
/// file that a power cut left incomplete.
fn write(folder: &Path, identity: &Identity, parts: &[&[u8]], setup: &Setup) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    remove_leftovers(folder);
    let path = folder.join(identity.file_name());
    let bytes = (identity.header.len() + parts.iter().map(|part| part.len()).sum::<usize>()) as u64;
    // A damaged table that was pinned stays so when a search builds it again.
    let is_pinned = setup.pins_tables() || path.exists() && usage::last_use(&path).is_none();
    let limit = setup.cache_limit().or_else(|| default_limit(folder));
    let disk = fs4::statvfs(folder).ok();

    // Made like any other file, not for its owner alone, as a cluster's users may share a cache.
    let mut file = (tempfile::Builder::new().prefix(&format!("{}.", identity.file_name())))
        .suffix(UNFINISHED_EXTENSION)
        .make_in(folder, |path| File::create_new(path))?;
    // The file gets its full length at once, so that other processes count it against the limit.
    file.as_file().set_len(bytes)?;
    let excess = limit.map_or(0, |limit| bytes_beside(folder, &path).saturating_sub(limit));
    let eviction = Eviction::choose(folder, excess, setup);
    let over_limit = || format!("its limit of {} (DEEPEN_CACHE_LIMIT)", size(limit.unwrap_or(0)));
    if eviction.bytes() < excess && !is_pinned {
        // If the limit was lowered, the other tables may exceed it by themselves.
        eviction.free(excess.saturating_sub(bytes));
        let cause = format!("{} more would take the cache over {}", size(bytes), over_limit());
        return Err(io::Error::other(cause));
    }
    if let Some(disk) = disk
        && !leaves_room(bytes, disk.available_space() + eviction.bytes(), disk.total_space())
    {
        return Err(io::Error::other("it would nearly fill the disk"));
    }
    let freed = eviction.free(excess);

    file.write_all(&identity.header)?;
    for piece in parts.iter().flat_map(|part| part.chunks(PIECE)) {
        if piece.len() == PIECE && setup.cancel().is_cancelled() {
            return Err(ErrorKind::Interrupted.into());
        }
        file.write_all(piece)?;
    }
    // Closing the file settles its modification time, which the marker records.
    let file = file.into_temp_path();
    if is_pinned { usage::unmark(&path) } else { usage::mark_evictable(&file, &path) }?;
    file.persist(&path)?;

    if freed < excess {
        setup.progress().warn(&format!(
            "the cache is over {}, as the tables that are left in it may not be deleted",
            over_limit()
        ));
    }
    if let Some(stored) = setup.cache_log().count_stored(bytes, WORTH_TELLING) {
        let held = size(bytes_beside(folder, &path) + bytes);
        let limit = limit.map(|_| format!(" of {}", over_limit())).unwrap_or_default();
        setup.progress().inform(&format!(
            "stored {} of tables in {}, which holds {held}{limit}",
            size(stored),
            folder.display()
        ));
    }
    Ok(())
}

fn size(bytes: u64) -> String {
    let (shift, unit) = match bytes {
        0x4000_0000.. => (30, "GiB"),
        0x10_0000.. => (20, "MiB"),
        _ => (10, "KiB"),
    };
    format!("{:.1} {unit}", bytes as f64 / f64::from(1 << shift))
}

/// Whether a file of `bytes` leaves a twentieth of the disk free, or 2 GiB, or ten times its size.
fn leaves_room(bytes: u64, available: u64, total: u64) -> bool {
    let reserve = (total / 20).min(2 << 30).min(bytes.saturating_mul(10));
    // Some file systems report no size at all.
    total == 0 || bytes.saturating_add(reserve) <= available
}

#[cfg(test)]
mod tests {
    use super::leaves_room;

    #[test]
    fn a_table_that_would_nearly_fill_the_disk_is_not_stored() {
        const GIB: u64 = 1 << 30;
        assert!(leaves_room(4 * GIB, 7 * GIB, 500 * GIB));
        assert!(!leaves_room(4 * GIB, 5 * GIB, 500 * GIB));
        assert!(!leaves_room(4 * GIB, 3 * GIB, 500 * GIB));
        assert!(leaves_room(GIB / 2, GIB, GIB) && !leaves_room(GIB - 1000, GIB, GIB));
        assert!(leaves_room(1000, GIB / 2, 500 * GIB));
    }
}
