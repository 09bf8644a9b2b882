//! The catalog of the `deepen` command.

use super::{grid, hanoi, pancake, psvn, rotation, tiles, twisty};
use crate::catalog::Catalog;

impl Catalog {
    /// The puzzles of the `deepen` command.
    ///
    /// Their engines take minutes to compile, so that is left to the program that calls this. If you edit
    /// such a program often, turn on the feature `precompiled`, and the library compiles them once.
    #[cfg_attr(not(feature = "precompiled"), inline)]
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
