//! Tables kept on disk between runs.
//!
//! The crate's own tables use the cache by themselves. To cache a table of your own, give it an [`Identity`],
//! build it as one or more [`Buffer`]s, and get it through [`fetch`]:
//!
//! ```
//! use std::time::Duration;
//!
//! use deepen::heuristic::cache::{self, BufferMut, Identity};
//! use deepen::setup::Setup;
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let folder = folder.path();
//! let setup = Setup::new().with_cache(folder);
//! let identity = Identity::new("bits set in each byte", 1);
//! let [table] = cache::fetch(&identity, Duration::from_micros(1), &setup, || {
//!     let mut table = BufferMut::zeroed(256, setup.memory())?;
//!     (0..256).for_each(|byte: usize| table[byte] = byte.count_ones() as u8);
//!     Ok([table.freeze()?])
//! })?;
//! assert_eq!(table[0b1011], 3);
//! assert!(identity.is_in(folder));
//! # Ok::<(), deepen::Error>(())
//! ```
//!
//! [`Setup::once`](crate::setup::Setup::once) shares a table within the process, and
//! [`Setup::in_parallel`](crate::setup::Setup::in_parallel) builds on all cores.
//!
//! # File format
//!
//! A file is used only if it has the header that the table's identity gives, and its checksum is
//! right. All numbers are little-endian. Every file begins alike:
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | `deepenTB` |
//! | 8 | the format's version, 1 or 2 |
//! | 16 | a fingerprint of what the table was built from; for an exact `Table`, the first 8 are its number of entries |
//! | 8, then that many | the table's key in UTF-8 |
//!
//! Version 1 is read but never written. It holds an exact [`Table`](super::Table):
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | the bytes in an entry: 1 or 8 |
//! | 8 | the XXH3 hash of the rest |
//! | the rest | each distance with its bits inverted, 0 for none, padded with 0 to whole words |
//!
//! Version 2 holds any table, as a fixed number of parts:
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 for each part | the part's length; the kind of table says how many parts it has |
//! | 8 | the XXH3 hash of the XXH3 hashes of each 4 MiB of each part |
//! | the rest | the parts |
//!
//! A table's file must never be written to. On a local disk it may be deleted, or replaced by renaming,
//! while it is in use.
//!
//! A table that a search stored has a marker beside it, `NAME.deepen-used`, which holds `evictable`, the
//! table's length and the time of its writing in nanoseconds since 1970. The marker's own time is that of
//! the last use. Only tables with a marker that fits them are deleted to keep to the
//! [limit](crate::setup::Setup::with_cache_limit).

mod claim;
mod eviction;
pub(super) mod exact;
mod identity;
mod listing;
pub(super) mod mapped;
mod usage;
mod writing;

pub use eviction::default_limit;
pub use identity::Identity;
pub use listing::{CachedTable, clear, default_folder, list};
pub use mapped::{Plan, fetch, require_all};

pub use super::buffer::{Buffer, BufferMut};
