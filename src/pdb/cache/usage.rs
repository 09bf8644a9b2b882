//! Which tables may be evicted, and when each was last used.
//!
//! A table that a search stored has a small marker file beside it, which is rewritten at each use. A
//! table without one, as `cache build` and earlier releases store them, is never evicted.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

pub(super) const MARKER_EXTENSION: &str = ".deepen-used";
const OPENING: &str = "evictable";

fn marker(table: &Path) -> PathBuf {
    table.with_added_extension(&MARKER_EXTENSION[1..])
}

/// The text of the marker of `file`. It holds the file's length and time, so a marker that outlives its table does
/// not apply to the next table of that name.
fn stamp(file: &Path) -> io::Result<String> {
    let metadata = file.metadata()?;
    let written = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Ok(format!("{OPENING} {} {}\n", metadata.len(), written.as_nanos()))
}

/// Allows the eviction of the closed `file`, which is about to be renamed to `table`.
pub(super) fn mark_evictable(file: &Path, table: &Path) -> io::Result<()> {
    fs::write(marker(table), stamp(file)?)
}

/// Protects `table` from eviction.
pub(super) fn unmark(table: &Path) -> io::Result<()> {
    match fs::remove_file(marker(table)) {
        Err(error) if error.kind() != ErrorKind::NotFound && marker(table).exists() => Err(error),
        _ => Ok(()),
    }
}

/// Notes that `table` is used. Writing sets the time even where the marker is another user's.
pub(super) fn touch(table: &Path) {
    if let Ok(mut marker) = File::options().write(true).open(marker(table)) {
        let _ = marker.write_all(OPENING.as_bytes());
    }
}

/// When `table` was last used, if it may be evicted.
pub(super) fn last_use(table: &Path) -> Option<SystemTime> {
    let marker = marker(table);
    let is_own = fs::read_to_string(&marker).ok()? == stamp(table).ok()?;
    marker.metadata().ok().filter(|_| is_own)?.modified().ok()
}
