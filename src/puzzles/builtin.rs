//! The catalog of the `deepen` command.

use super::{hanoi, pancake, psvn, rotation, tiles, twisty};
use crate::catalog::Catalog;

impl Catalog {
    /// The puzzles of the `deepen` command.
    pub fn builtin() -> Self {
        tiles::entry::add_to(Self::new().with(rotation::entry::rotation()))
            .with(pancake::entry::pancake())
            .with(hanoi::entry::hanoi())
            .with(twisty::entry::cube())
            .with_file_type("psvn", psvn::entry::ABOUT, psvn::entry::HEURISTICS, psvn::entry::load)
            .with_twisty_files()
            .with_map_files()
    }
}
