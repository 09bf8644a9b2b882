//! The built-in puzzles. None of them uses anything that yours cannot.
//!
//! The functions that make their catalog entries are `#[inline]`. An entry compiles every engine for its
//! puzzle, and this leaves that work to the programs that use it.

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
