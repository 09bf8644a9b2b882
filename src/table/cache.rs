//! Tables kept on disk between runs.
//!
//! A file is believed only if its header is the one this table would be given and its checksum
//! holds. All numbers are little-endian.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | `deepenTB` |
//! | 8 | the format's version, 1 |
//! | 8 | the number of entries |
//! | 8 | a fingerprint of the abstraction's moves |
//! | 8, then that many | the abstraction's key in UTF-8 |
//! | 8 | the bytes in an entry: 1 or 8 |
//! | 8 | the XXH3 hash of the rest |
//! | the rest | each distance with its bits inverted, 0 for none, padded with 0 to whole words |

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::distances::{Distances, Width};
use crate::setup::Setup;
use crate::{Error, Reason, Result};

const MAGIC: [u8; 8] = *b"deepenTB";
const VERSION: u64 = 1;
const EXTENSION: &str = ".deepen-table";
const UNFINISHED_EXTENSION: &str = ".deepen-part";

/// The folder for the cache: `$DEEPEN_CACHE`, or else `deepen` in the platform's cache folder.
pub fn default_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("DEEPEN_CACHE").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("deepen")))
}

/// A table's file.
#[derive(Clone, Debug)]
pub struct CachedTable {
    path: PathBuf,
    key: Option<String>,
    bytes: u64,
}

impl CachedTable {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The [key](super::Abstraction::key) of its abstraction, unless the header is damaged.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// Its size on disk.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

/// The tables in `folder`, by key. A folder that does not exist holds none.
///
/// # Errors
/// [`Error::Io`] if the folder cannot be read.
pub fn list(folder: &Path) -> Result<Vec<CachedTable>> {
    let describe = |path: PathBuf| {
        let bytes = path.metadata().map_or(0, |metadata| metadata.len());
        CachedTable { key: read_key(&path), bytes, path }
    };
    let mut tables: Vec<_> = files_ending(folder, EXTENSION)?.into_iter().map(describe).collect();
    tables.sort_by(|a, b| (&a.key, &a.path).cmp(&(&b.key, &b.path)));
    Ok(tables)
}

/// Deletes the tables in `folder`, half-written ones too, and no other file. Returns the former.
///
/// # Errors
/// [`Error::Io`] if the folder cannot be read or a table cannot be deleted.
pub fn clear(folder: &Path) -> Result<Vec<CachedTable>> {
    let (tables, unfinished) = (list(folder)?, files_ending(folder, UNFINISHED_EXTENSION)?);
    for path in tables.iter().map(|table| &table.path).chain(&unfinished) {
        match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(Error::io(path.display(), error));
            }
            _ => {}
        }
    }
    Ok(tables)
}

fn files_ending(folder: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)
        .and_then(|files| files.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>());
    match paths {
        Ok(mut paths) => {
            paths.retain(|path| path.to_string_lossy().ends_with(ending));
            Ok(paths)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(Error::io(folder.display(), error)),
    }
}

fn read_key(path: &Path) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let [magic, version, _entries, _fingerprint, length] = read_numbers(&mut file).ok()?;
    let mut key = String::new();
    file.take(length.min(1 << 16)).read_to_string(&mut key).ok()?;
    (magic.to_le_bytes() == MAGIC && version == VERSION).then_some(key)
}

fn read_numbers<const N: usize>(file: &mut File) -> io::Result<[u64; N]> {
    let mut numbers = [[0; 8]; N];
    file.read_exact(numbers.as_flattened_mut())?;
    Ok(numbers.map(u64::from_le_bytes))
}

/// What tells one table from another.
pub(super) struct Identity {
    key: String,
    entries: usize,
    /// The file's first bytes, up to the end of the key.
    header: Vec<u8>,
}

impl Identity {
    pub(super) fn new(key: String, entries: usize, fingerprint: u64) -> Self {
        let numbers = [VERSION, entries as u64, fingerprint, key.len() as u64];
        let header =
            [&MAGIC, numbers.map(u64::to_le_bytes).as_flattened(), key.as_bytes()].concat();
        Self { key, entries, header }
    }

    /// Keys are users' text, so only their letters and digits reach the name.
    pub(super) fn file_name(&self) -> String {
        let words = self.key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let label = words.collect::<Vec<_>>().join("-");
        format!("{label:.48}-{:016x}{EXTENSION}", xxh3_64(&self.header))
    }
}

/// A file whose header is right, and whose entries are yet to be read.
pub(super) struct Stored {
    path: PathBuf,
    file: File,
    entries: usize,
    width: Width,
    checksum: u64,
}

pub(super) fn open(identity: &Identity, setup: &Setup) -> Option<Stored> {
    let path = setup.cache()?.join(identity.file_name());
    let mut file = File::open(&path).ok()?;
    let mut header = vec![0; identity.header.len()];
    file.read_exact(&mut header).ok().filter(|()| header == identity.header)?;
    let [width, checksum] = read_numbers(&mut file).ok()?;
    let width = [Width::Byte, Width::Word].into_iter().find(|&known| known as u64 == width)?;
    let body = identity.entries.checked_mul(width as usize)?.checked_next_multiple_of(8)?;
    let whole = file.metadata().ok()?.len() == (header.len() + 16 + body) as u64;
    whole.then_some(Stored { path, file, entries: identity.entries, width, checksum })
}

impl Stored {
    /// The table, or `None` if the file is damaged.
    pub(super) fn load(mut self, setup: &Setup) -> Result<Option<Distances>, Reason> {
        let mut distances = Distances::new(self.entries, self.width, setup.memory())?;
        let mut hash = Xxh3::new();
        // Each piece is hashed while it is still in the processor's cache.
        for piece in bytemuck::cast_slice_mut::<_, u8>(distances.words_mut()).chunks_mut(1 << 18) {
            if setup.cancel().is_cancelled() {
                return Err(Reason::Cancelled);
            }
            if self.file.read_exact(piece).is_err() {
                return Ok(None);
            }
            hash.update(piece);
        }
        if hash.digest() != self.checksum {
            let path = self.path.display();
            setup.progress().warn(&format!("{path} is damaged, so the table is built again"));
            return Ok(None);
        }
        if self.width == Width::Word {
            distances.words_mut().iter_mut().for_each(|word| *word = u64::from_le(*word));
        }
        Ok(Some(distances))
    }
}

/// Failure costs only a warning: the table is in memory all the same.
pub(super) fn store(identity: &Identity, distances: &Distances, setup: &Setup) {
    let Some(folder) = setup.cache() else { return };
    if let Err(error) = write(folder, identity, distances) {
        let (key, folder) = (&identity.key, folder.display());
        setup.progress().warn(&format!("cannot keep the table \"{key}\" in {folder}: {error}"));
    }
}

/// Writes under another name and then renames, so that a reader, or a process that races to store
/// the same table, sees a whole file or none. After a power cut the checksum tells.
fn write(folder: &Path, identity: &Identity, distances: &Distances) -> io::Result<()> {
    let swapped: Vec<u64>;
    let mut words = distances.words();
    if cfg!(target_endian = "big") && distances.width() == Width::Word {
        swapped = words.iter().map(|word| word.to_le()).collect();
        words = &swapped;
    }
    let body: &[u8] = bytemuck::cast_slice(words);
    let numbers = [distances.width() as u64, xxh3_64(body)].map(u64::to_le_bytes);

    fs::create_dir_all(folder)?;
    // Made like any other file, not for its owner alone, as a cluster's users may share a cache.
    let mut file = (tempfile::Builder::new().suffix(UNFINISHED_EXTENSION))
        .make_in(folder, |path| File::create_new(path))?;
    for part in [&identity.header, numbers.as_flattened(), body] {
        file.write_all(part)?;
    }
    file.persist(folder.join(identity.file_name()))?;
    Ok(())
}
