//! The code that runs for each node. Only this is compiled for each heuristic and pruner.

mod batch;
mod estimator;
mod layer;
mod node;
mod recursion;
mod siblings;
mod stages;
mod tree;

pub(super) use batch::Cutoff;
pub(crate) use estimator::{Estimator, Successor};
pub(super) use layer::{BLOCK, Brood, Member, Place, layers_of};
pub(crate) use layer::{LayerKernel, layers};
pub(crate) use recursion::Probe;
pub(super) use tree::{Link, tree_of};
pub(crate) use tree::{TreeKernel, tree};
