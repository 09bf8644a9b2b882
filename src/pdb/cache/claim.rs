//! Which process builds a table, and what a killed one leaves behind.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::identity::{EXTENSION, Identity};
use super::listing::{UNFINISHED_EXTENSION, files_ending};
use crate::Result;
use crate::setup::Setup;

/// A locked file that says that a table is being built. The lock ends with its process.
pub(super) struct Claim {
    file: File,
    path: PathBuf,
}

impl Claim {
    /// Waits for the claim. Returns `None` if the file cannot be made, and each process then builds its own table.
    pub(crate) fn take(folder: &Path, identity: &Identity, setup: &Setup) -> Result<Option<Self>> {
        const PAUSE: Duration = Duration::from_millis(20);
        let path = folder.join(identity.file_name() + UNFINISHED_EXTENSION);
        let task = format!("waiting for another process to build {}", identity.key);
        let mut has_waited = false;
        let claim = loop {
            // The file is opened again each time, since its holder deletes it.
            let open = |()| open_to_lock(&path, true);
            let Ok(file) = fs::create_dir_all(folder).and_then(open) else { break None };
            match file.try_lock() {
                Ok(()) if path.exists() => break Some(Self { file, path }),
                Err(TryLockError::Error(_)) => break Some(Self { file, path }),
                _ if setup.cancel().is_cancelled() => break None,
                Ok(()) | Err(TryLockError::WouldBlock) => {
                    setup.progress().advance(&task, 0, 0);
                    has_waited = true;
                    std::thread::sleep(PAUSE);
                }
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

/// Windows cannot lock a file that is open only to append, nor NFS one that is open only to read.
pub(super) fn open_to_lock(path: &Path, create: bool) -> io::Result<File> {
    File::options().read(true).write(true).create(create).truncate(false).open(path)
}

/// Deletes the claims and the half-written tables of processes that were killed.
pub(super) fn remove_leftovers(folder: &Path) {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let ending = format!("{EXTENSION}{UNFINISHED_EXTENSION}");
    let unfinished = files_ending(folder, UNFINISHED_EXTENSION).unwrap_or_default();
    let (claims, parts): (Vec<_>, Vec<_>) =
        unfinished.into_iter().partition(|path| name(path).ends_with(&ending));
    let mut held = Vec::new();
    for path in claims {
        match open_to_lock(&path, false).map(|file| (file.try_lock(), file)) {
            Ok((Ok(()), file)) => drop(Claim { file, path }),
            Ok((Err(TryLockError::WouldBlock), _)) => held.push(name(&path)),
            // If locks do not work here, only the file's age can tell whether its process has ended.
            _ if is_old(&path) => _ = fs::remove_file(path),
            _ => held.push(name(&path)),
        }
    }
    for path in parts {
        let is_being_written = match name(&path).split_once(EXTENSION) {
            Some((table, _)) => held.contains(&format!("{table}{ending}")),
            // Earlier releases do not name a half-written file after its table.
            None => !held.is_empty(),
        };
        if !is_being_written {
            let _ = fs::remove_file(path);
        }
    }
}

fn is_old(path: &Path) -> bool {
    const LONGEST_BUILD: Duration = Duration::from_hours(24);
    let written = path.metadata().and_then(|metadata| metadata.modified());
    written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_BUILD))
}
