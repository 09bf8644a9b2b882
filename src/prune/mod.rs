//! Move pruning: sparing depth-first engines the sequences that others make redundant.

mod learned;
mod pruner;
mod trie;

pub use learned::LearnedPruner;
pub use pruner::{BuiltinPruner, NoPruner, Pruner};
