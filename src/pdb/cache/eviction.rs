//! Keeping the cache within its limit.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::claim::open_to_lock;
use super::identity::EXTENSION;
use super::listing::{UNFINISHED_EXTENSION, files_ending};
use super::usage;
use crate::setup::Setup;

/// The limit of a cache in `folder` for which none is set: a tenth of its disk.
///
/// There is none if the file system does not tell its size.
pub fn default_limit(folder: &Path) -> Option<u64> {
    let disk = folder.ancestors().chain([Path::new(".")]).find_map(|it| fs4::statvfs(it).ok())?;
    Some(disk.total_space() / 10).filter(|&limit| limit > 0)
}

/// The bytes of all tables in `folder` except `table`, including those that are being written.
pub(super) fn bytes_beside(folder: &Path, table: &Path) -> u64 {
    let files = [EXTENSION, UNFINISHED_EXTENSION].map(|ending| files_ending(folder, ending));
    let others = files.into_iter().flatten().flatten().filter(|path| path != table);
    others.filter_map(|path| path.metadata().ok()).map(|metadata| metadata.len()).sum()
}

/// Tables that are chosen for deleting, and locked so that no search maps them meanwhile.
pub(super) struct Eviction {
    tables: Vec<(PathBuf, u64, File)>,
}

impl Eviction {
    /// The least recently used tables that free `bytes`, or as much of that as can be freed.
    pub(crate) fn choose(folder: &Path, bytes: u64, setup: &Setup) -> Self {
        let mut chosen = Self { tables: Vec::new() };
        if bytes == 0 {
            return chosen;
        }
        let tables = files_ending(folder, EXTENSION).unwrap_or_default().into_iter();
        let evictable = tables.filter_map(|path| Some((usage::last_use(&path)?, path)));
        for (_, path) in evictable.sorted_unstable() {
            if chosen.bytes() >= bytes {
                break;
            }
            // Without this, tables that are used together would evict each other in every run.
            if path.file_name().and_then(|name| name.to_str()).is_some_and(|name| setup.has(name)) {
                continue;
            }
            let Ok(file) = open_to_lock(&path, false) else { continue };
            let is_mapped = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            if !is_mapped && let Ok(metadata) = file.metadata() {
                chosen.tables.push((path, metadata.len(), file));
            }
        }
        chosen
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.tables.iter().map(|(_, bytes, _)| bytes).sum()
    }

    /// Deletes the oldest of them until `bytes` are freed, and gives the bytes that were.
    pub(crate) fn free(self, bytes: u64) -> u64 {
        let mut freed = 0;
        for (path, size, _lock) in &self.tables {
            // `cache build` may have pinned it since it was chosen.
            if freed < bytes && usage::last_use(path).is_some() && fs::remove_file(path).is_ok() {
                let _ = usage::unmark(path);
                freed += size;
            }
        }
        freed
    }
}
