//! Putting a table into the cache: one process at a time, whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::identity::Identity;
use crate::Result;
use crate::setup::Setup;

/// Ends the names of half-written tables, and of claims.
pub(super) const UNFINISHED_EXTENSION: &str = ".deepen-part";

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
    let written = || folder.join(identity.file_name()).metadata().and_then(|it| it.modified()).ok();
    let tried = written();
    if let Some(table) = load()? {
        return Ok(table);
    }
    setup.afford(price)?;
    let _claim = Claim::take(folder, identity, setup)?;
    let stored_meanwhile = if written() == tried { None } else { load()? };
    stored_meanwhile.map_or_else(build, Ok)
}

/// A locked file that says that a table is being built. The lock ends with its process.
struct Claim {
    file: File,
    path: PathBuf,
}

impl Claim {
    /// Waits for the claim. `None` where files cannot be made or locked: all then build their own.
    fn take(folder: &Path, identity: &Identity, setup: &Setup) -> Result<Option<Self>> {
        const PAUSE: Duration = Duration::from_millis(20);
        let path = folder.join(identity.file_name() + UNFINISHED_EXTENSION);
        let task = format!("waiting for another process to build {}", identity.key);
        let mut has_waited = false;
        let claim = loop {
            // Opened anew each time, as its holder deletes it.
            let open = |()| File::options().append(true).create(true).open(&path);
            let Ok(file) = fs::create_dir_all(folder).and_then(open) else { break None };
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if !setup.cancel().is_cancelled() => {
                    setup.progress().advance(&task, 0, 0);
                    has_waited = true;
                    std::thread::sleep(PAUSE);
                }
                Err(TryLockError::WouldBlock) => break None,
                Ok(()) | Err(TryLockError::Error(_)) => break Some(Self { file, path }),
            }
        };
        if has_waited {
            setup.progress().finish(&task);
        }
        setup.cancel().check()?;
        Ok(claim)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        let _ = self.file.unlock();
    }
}

/// Stores the header and `parts`. Failure costs only a warning: the table is in memory all the same.
pub(super) fn store(identity: &Identity, parts: &[&[u8]], setup: &Setup) {
    let Some(folder) = setup.cache() else { return };
    if let Err(error) = write(folder, identity, parts) {
        let (key, folder) = (&identity.key, folder.display());
        setup.progress().warn(&format!("cannot keep the table \"{key}\" in {folder}: {error}"));
    }
}

/// Writes under another name and then renames, so that a reader sees a whole file or none. After a
/// power cut the checksum tells.
fn write(folder: &Path, identity: &Identity, parts: &[&[u8]]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let bytes = parts.iter().map(|part| part.len() as u64).sum();
    if let Ok(disk) = fs4::statvfs(folder)
        && !leaves_room(bytes, disk.available_space(), disk.total_space())
    {
        return Err(io::Error::other("it would nearly fill the disk"));
    }
    // Made like any other file, not for its owner alone, as a cluster's users may share a cache.
    let mut file = (tempfile::Builder::new().suffix(UNFINISHED_EXTENSION))
        .make_in(folder, |path| File::create_new(path))?;
    file.write_all(&identity.header)?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
    file.persist(folder.join(identity.file_name()))?;
    Ok(())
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
