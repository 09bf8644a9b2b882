//! Puzzles described by rule files in the PSVN format of Holte, Arneson and Burch.
//!
//! A [`RuleFile`] is compiled at load into a [`Psvn`] puzzle. Backward moves, symmetries, the effects
//! that learned pruning needs and pattern [`Databases`] are all derived from its rules.
//!
//! ```
//! use deepen::notation::{self, Notation};
//! use deepen::puzzles::psvn::{Psvn, RuleFile};
//! use deepen::Puzzle;
//!
//! let rules = "
//!     3
//!     3N 3N 3N
//!     A B -  =>  B A -  LABEL two
//!     A - C  =>  C - A  LABEL three
//!     GOAL 1 2 3";
//! let pancakes = Psvn::<16>::new(RuleFile::read(rules.as_bytes(), "pancakes.psvn")?)?;
//! let (_, start) = notation::parse(&pancakes, "3 2 1")?;
//! let mut moves = pancakes.moves(&start).into_iter();
//! let solving = moves.find(|&mv| pancakes.is_goal(&pancakes.apply(&start, mv)));
//! assert_eq!(solving.map(|mv| pancakes.write_move(mv)).as_deref(), Some("three"));
//! # Ok::<(), deepen::Error>(())
//! ```

mod compiled;
mod domain;
#[cfg(feature = "builtin")]
pub(crate) mod entry;
mod file;
mod lexer;
mod matcher;
mod notation;
mod parser;
mod pattern;
mod pdb;
mod probe;
mod reading;
mod rule;
mod state;
#[cfg(feature = "builtin")]
mod stickers;
mod style;
mod symmetry;
mod terms;
mod typos;

pub use compiled::{Move, Psvn};
pub use file::RuleFile;
pub use pdb::Databases;
pub use state::State;

/// Positions and values each fit a byte.
const MAX_VARIABLES: usize = 256;
const MAX_VALUES: usize = 256;
/// Rules are expanded at load, one move for each way to make their choices.
const MAX_MOVES: usize = 1 << 16;
const MAX_GOALS: usize = 1 << 16;
const MAX_COST: u32 = 1_000_000_000;
const MAX_PATTERNS: usize = 16;
/// The keys of a [`HashedSpace`](crate::heuristic::HashedSpace) have this many bits.
const KEY_BITS: u32 = 96;
const MAX_BYTES: u64 = 64 << 20;
