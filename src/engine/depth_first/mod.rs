//! Depth-first searches under a bound on the cost: IDA* and its relatives.

pub(crate) mod bounded;
pub(crate) mod bts;
pub(crate) mod ida;
pub(crate) mod ida_tt;
mod iteration;
mod parallel;
mod subtrees;
mod textbook_order;
pub(crate) mod wida;
