//! Pattern databases derived from the definition.

mod cached_choice;
mod choose;
mod design;
mod estimate;
mod factors;
mod lookups;
mod stickers;
mod tables;

pub use stickers::StickerDatabases;
pub use tables::Databases;
