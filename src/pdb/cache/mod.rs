//! Tables kept on disk between runs.
//!
//! A file is believed only if its header is the one this table would be given and its checksum
//! holds. All numbers are little-endian. Every file begins alike:
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | `deepenTB` |
//! | 8 | the format's version, 1 or 2 |
//! | 16 | a fingerprint of what the table was built from; in version 1, the first 8 are its entries |
//! | 8, then that many | the table's key in UTF-8 |
//!
//! Version 1 is a [`Table`](super::Table), which is read into memory:
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | the bytes in an entry: 1 or 8 |
//! | 8 | the XXH3 hash of the rest |
//! | the rest | each distance with its bits inverted, 0 for none, padded with 0 to whole words |
//!
//! Version 2 is any packed table, which is mapped:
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
mod identity;
mod listing;
pub(crate) mod mapped;
pub(super) mod plain;
mod usage;
mod writing;

pub use eviction::default_limit;
pub(crate) use identity::Identity;
pub use listing::{CachedTable, clear, default_folder, list};
