//! Pattern databases whose patterns have no ranks, and are found by their hashes.

pub(crate) mod build;
pub(crate) mod compact;
pub(crate) mod exact;
pub(crate) mod keyed;
mod keys;
pub(crate) mod ribbon;
