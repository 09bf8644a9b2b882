//! Pattern databases derived from the definition.

mod choose;
mod design;
mod factors;
mod lookup;
mod remembered;
mod stickers;
mod tables;
mod views;

pub use stickers::StickerDatabases;
pub use tables::Databases;
