//! Short lists of moves, worked out beforehand.

/// Up to `N` moves, stored inline so that a table of lists is one block of memory.
#[derive(Clone, Copy, Debug)]
pub struct MoveList<M, const N: usize> {
    moves: [M; N],
    len: u8,
}

impl<M: Copy, const N: usize> MoveList<M, N> {
    /// The list of no moves. `filler` occupies the unused places.
    pub const fn empty(filler: M) -> Self {
        Self { moves: [filler; N], len: 0 }
    }

    /// Adds `mv` at the end.
    ///
    /// # Panics
    /// If the list is full.
    pub const fn push(&mut self, mv: M) {
        self.moves[self.len as usize] = mv;
        self.len += 1;
    }

    /// The moves, in order.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = M> {
        self.moves[..usize::from(self.len)].iter().copied()
    }
}
