//! Move pruning, which lets depth-first engines skip redundant move sequences.

mod learned;
mod pruner;
mod trie;

pub use learned::LearnedPruner;
pub use pruner::{BuiltinPruner, NoPruner, Pruner};
