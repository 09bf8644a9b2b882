//! The built-in puzzles. None names an engine.

#[cfg(feature = "builtin")]
mod builtin;
pub mod grid;
pub mod hanoi;
pub mod pancake;
pub mod psvn;
pub mod rotation;
pub mod tiles;
#[cfg(feature = "twisty")]
pub mod twisty;
