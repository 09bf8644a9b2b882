//! What a table over a product is to be.

use std::time::Duration;

use crate::pdb::cache::Identity;

/// What a table is, besides its coordinates.
pub(crate) struct Product {
    pub identity: Identity,
    pub price: Duration,
    /// 4 or 8, so that no group of entries crosses a cache line.
    pub bits: usize,
    /// For each move, the one that undoes it.
    pub inverses: Vec<usize>,
    /// For each symmetry of the rows, what becomes of each move. Each keeps the columns too.
    pub move_images: Vec<Vec<usize>>,
    /// About what share of the entries can be reached.
    pub filled: f64,
}
