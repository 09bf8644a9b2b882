//! The catalog of the `deepen` command.

use super::{grid, hanoi, pancake, psvn, rotation, tiles, twisty};
use crate::catalog::Catalog;

impl Catalog {
    /// The puzzles of the `deepen` command.
    pub fn builtin() -> Self {
        let catalog = Self::new().with(rotation::entry::rotation());
        let catalog = tiles::entry::add_to(catalog)
            .with(pancake::entry::pancake())
            .with(hanoi::entry::hanoi())
            .with(twisty::entry::cube());
        let catalog = psvn::entry::add_rule_files(catalog);
        grid::entry::add_map_files(twisty::entry::add_twisty_files(catalog))
    }
}
