//! Pattern databases whose patterns have no ranks, and are found by their keys.
//!
//! A [`HashedSpace`] is searched backwards from its goals, and the distances are then packed into a table.
//! [`CompactDatabase`] does both for a puzzle and a pattern function. [`HashedDistances`] and [`HashedTables`]
//! are the two steps on their own.

mod database;
mod distances;
mod keyed;
mod parallel;
mod patterns;
mod ribbon;
mod space;
mod table;
mod tables;

pub use database::CompactDatabase;
pub use distances::HashedDistances;
pub use space::HashedSpace;
pub use tables::HashedTables;
