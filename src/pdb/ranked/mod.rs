//! Pattern databases whose patterns have ranks, which index a table.

pub(crate) mod abstraction;
mod bytes;
pub(crate) mod combinations;
pub(crate) mod database;
mod distances;
mod entries;
pub(crate) mod layers;
mod levels;
pub(crate) mod permutations;
pub(crate) mod ranks;
pub(crate) mod table;
mod validate;
mod wide;
