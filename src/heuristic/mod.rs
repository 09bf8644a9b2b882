//! Estimates of the cost to a goal: simple ones, pattern databases, and ways to combine them.

mod combine;
mod database;
mod estimate;
mod hashed;

pub use combine::{Max, Min, Sum, Symmetric};
pub use database::{PatternDatabase, Projection};
pub(crate) use estimate::Slack;
pub use estimate::{BuiltinHeuristic, Heuristic, Step, Zero};
pub use hashed::HashedDatabase;

pub use crate::table::{Abstraction, Combinations, Permutations, Table, cache};
