//! What tells one table from another: the start of its file, and the file's name.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::setup::Setup;

pub(super) const EXTENSION: &str = ".deepen-table";
const MAGIC: [u8; 8] = *b"deepenTB";
const OLD_VERSION: u64 = 1;
const VERSION: u64 = 2;

/// What tells one table from all others, in the cache and in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub(super) key: String,
    fingerprint: u128,
    /// The file's first bytes, up to the end of the key.
    pub(super) header: Vec<u8>,
}

impl Identity {
    /// The `key` describes the table to people, in progress reports and in lists of the cache. The `fingerprint`
    /// is a hash or version number of everything else that the table's bytes depend on.
    ///
    /// Equal keys and fingerprints must mean equal tables, so change one of them whenever the builder changes.
    pub fn new(key: impl Into<String>, fingerprint: u128) -> Self {
        Self::with_version(VERSION, key.into(), fingerprint)
    }

    /// The identity of a table that is computed from this one. `what` is added to the key.
    #[must_use]
    pub fn derived(&self, what: &str) -> Self {
        Self::new(format!("{}, {what}", self.key), xxh3_128(&self.header))
    }

    /// The identity that the same table has in a file of format 1.
    pub(in crate::pdb) fn in_format_1(&self) -> Self {
        Self::with_version(OLD_VERSION, self.key.clone(), self.fingerprint)
    }

    fn with_version(version: u64, key: String, fingerprint: u128) -> Self {
        let (low, high) = (fingerprint as u64, (fingerprint >> 64) as u64);
        let numbers = [version, low, high, key.len() as u64].map(u64::to_le_bytes);
        Self { header: [&MAGIC, numbers.as_flattened(), key.as_bytes()].concat(), key, fingerprint }
    }

    /// The table's description.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether the cache in `folder` has a file for this table. The file is not read, and may be damaged.
    pub fn is_in(&self, folder: &Path) -> bool {
        folder.join(self.file_name()).exists()
    }

    /// The name of the table's file, which also serves as its name for [`Setup::once`].
    pub fn file_name(&self) -> String {
        // Keys are users' text, so only their letters and digits reach the name.
        let words = self.key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let label = words.collect::<Vec<_>>().join("-");
        format!("{label:.48}-{:016x}{EXTENSION}", xxh3_64(&self.header))
    }

    /// The table's file, read up to the end of its header, if that is right.
    pub(crate) fn open(&self, setup: &Setup) -> Option<(File, PathBuf)> {
        let path = setup.cache()?.join(self.file_name());
        let (mut file, mut header) = (File::open(&path).ok()?, vec![0; self.header.len()]);
        file.read_exact(&mut header).ok().filter(|()| header == self.header)?;
        Some((file, path))
    }
}

pub(super) fn read_key(path: &Path) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let [magic, version, _, _, length] = read_numbers(&mut file).ok()?;
    let mut key = String::new();
    file.take(length.min(1 << 16)).read_to_string(&mut key).ok()?;
    (magic.to_le_bytes() == MAGIC && [OLD_VERSION, VERSION].contains(&version)).then_some(key)
}

pub(super) fn read_numbers<const N: usize>(file: &mut File) -> io::Result<[u64; N]> {
    let mut numbers = [[0; 8]; N];
    file.read_exact(numbers.as_flattened_mut())?;
    Ok(numbers.map(u64::from_le_bytes))
}

pub(super) fn warn_of_damage(path: &Path, setup: &Setup) {
    setup.progress().warn(&format!("{} is damaged, so the table is built again", path.display()));
}
