//! The code that runs for each node. Only this is compiled for each heuristic and pruner.

mod batch;
mod estimator;
mod node;
mod recursion;
mod stages;
mod tree;

pub(crate) use estimator::{Estimator, Successor};
pub(crate) use recursion::Probe;
pub(super) use tree::tree_of;
pub(crate) use tree::{TreeKernel, tree};
