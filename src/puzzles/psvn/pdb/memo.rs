//! What the tables of a rule file keep beside a state.

use crate::pdb::pieces::MOST_CELLS;
use crate::puzzles::psvn::MAX_PATTERNS;

#[derive(Clone, Copy, Default)]
pub struct Memo {
    /// Whether ranked tables serve this state. The next three are only for them.
    pub(super) has_pieces: bool,
    /// The cell of each piece, and the distance of each look-up.
    pub(super) cells: [u8; MOST_CELLS],
    pub(super) distances: [u16; MAX_PATTERNS],
    /// During an update: a bit for each look-up that it changes, and how far each has come: a word
    /// for a ranked one, or a key for a hashed one.
    pub(super) changed: u16,
    pub(super) pending: [u128; MAX_PATTERNS / 2],
}
