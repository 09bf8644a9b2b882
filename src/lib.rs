//! Optimal state-space search: say what a puzzle's states and moves are, and get its cheapest
//! solution from any of several engines.
//!
//! Heuristics, pattern databases, move pruning, limits, contract checks, comparisons and a command
//! line are all generic over one trait, [`Puzzle`]. Three methods are enough:
//!
//! ```
//! use deepen::engine::Ida;
//! use deepen::{Engine, Problem, Puzzle};
//!
//! /// Take one or two from a pile until it is empty.
//! struct Countdown;
//!
//! impl Puzzle for Countdown {
//!     type State = u64;
//!     type Move = u64;
//!
//!     fn moves(&self, &pile: &u64) -> impl IntoIterator<Item = u64> {
//!         1..=pile.min(2)
//!     }
//!
//!     fn apply(&self, pile: &u64, taken: u64) -> u64 {
//!         pile - taken
//!     }
//!
//!     fn is_goal(&self, &pile: &u64) -> bool {
//!         pile == 0
//!     }
//! }
//!
//! let report = Ida::new().search(&Problem::new(&Countdown, 5))?;
//! let solution = report.solution().expect("every pile can be emptied");
//! assert_eq!(solution.moves(), [1, 2, 2]);
//! # Ok::<(), deepen::Error>(())
//! ```
//!
//! Three solutions take three moves. By default the crate's optimal engines all return the same
//! one, the *first answer*: least by cost, and then by move order (see [`TieBreak`]). A search that
//! meets one of its [`Limits`] is no error, but an [`Outcome`].
//!
//! # Modules
//!
//! | To | See |
//! |---|---|
//! | define a puzzle and its optional capabilities | [`puzzle`] |
//! | read and write its instances as text | [`notation`] |
//! | pose a problem, step a search and read the report | [`search`] |
//! | follow a search node by node | [`trace`] |
//! | choose an algorithm, or write one | [`engine`] |
//! | store states in an engine of your own | [`store`] |
//! | search less, with estimates and pattern databases | [`heuristic`] |
//! | prefetch a table's entries in a heuristic of your own | [`hardware`] |
//! | search less, by skipping redundant moves | [`prune`] |
//! | bound time, nodes, depth, memory and cores, or cancel | [`limits`] |
//! | say how tables are built and where they are kept | [`setup`] |
//! | find the mistakes that would make answers wrong | [`check`] |
//! | count the states at each distance from the goals | [`explore`] |
//! | use the Rotation Game, sliding tiles, pancakes, Hanoi, grids or a rule file | [`puzzles`] |
//! | pick puzzles, heuristics and engines by name, or leave it to `auto` | [`catalog`] |
#![cfg_attr(
    feature = "compare",
    doc = " | run experiments, and report them as tables and plots | [`compare`] |"
)]
#![cfg_attr(feature = "cli", doc = " | give your puzzle the whole `deepen` command | [`cli`] |")]
//!
//! # Cargo features
//!
//! All are on by default. With `default-features = false` the library is light and quick to build.
//!
//! | Feature | Adds | Turns on |
//! |---|---|---|
//! | `builtin` | `Catalog::builtin`, which compiles the engines for every built-in puzzle | |
//! | `cli` | the module `cli` | `compare` |
//! | `compare` | the module `compare` | `pathfinding` |
//! | `pathfinding` | `engine::Pathfinding`: the searches of that crate as engines | |
//!
//! # Compatibility
//!
//! Programs written against a release keep working. Enums may gain variants, and traits may gain
//! provided methods. The types that built-in puzzles, heuristics and pruners give for `Memo`,
//! `History`, `Sequence`, `Effect` and `Pattern` are no part of this: name them through the trait.

pub mod catalog;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "compare")]
pub mod compare;
pub mod engine;
mod error;
pub mod explore;
pub mod hardware;
pub mod heuristic;
pub mod limits;
pub mod notation;
mod pdb;
pub mod prune;
pub mod puzzle;
pub mod puzzles;
mod schedule;
pub mod search;
pub mod setup;
pub mod store;
mod threads;
pub mod trace;

pub use engine::Engine;
pub use error::{Error, Reason, Result};
pub use heuristic::Heuristic;
pub use limits::Limits;
pub use prune::Pruner;
pub use puzzle::{Cost, Puzzle, UNREACHABLE};
pub use search::{Outcome, Problem, TieBreak};

/// Runs the README's example with the other documentation tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
