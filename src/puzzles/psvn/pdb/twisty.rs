//! The tables of a twisty puzzle, for a rule file that is one.

use super::ranked::has_pieces;
use crate::puzzles::psvn::compiled::{Move, Psvn};
use crate::puzzles::psvn::file::RuleFile;
use crate::puzzles::psvn::state::State;
use crate::puzzles::twisty::StickerDatabases;
use crate::setup::Setup;
use crate::{Error, Result};

/// Whether these are the best tables for `file`. For distinct pieces without twists, additive tables are better.
pub(crate) fn suit(file: &RuleFile) -> bool {
    !file.states_patterns() && !has_pieces(file) && file.stickers().is_some()
}

pub(crate) fn build<const WIDTH: usize>(
    puzzle: &Psvn<WIDTH>,
    bytes: usize,
    setup: &Setup,
) -> Result<StickerDatabases> {
    let unsuited = || Error::Unsupported("the rules do more than permute the variables".into());
    StickerDatabases::build(puzzle.file().stickers().ok_or_else(unsuited)?, bytes, setup)
}

/// The value of each variable, and then the padding.
impl<const WIDTH: usize> AsRef<[u8]> for State<WIDTH> {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// The move's place in move order.
impl From<Move> for usize {
    #[inline(always)]
    fn from(mv: Move) -> Self {
        mv.0 as Self
    }
}
