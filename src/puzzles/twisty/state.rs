//! States and moves.

use std::fmt;

/// What one vector instruction handles.
type Block = [u8; BLOCK];
const BLOCK: usize = 32;
const INLINE_BLOCKS: usize = 2;

/// Which piece is in each slot, and how it is twisted. Up to 64 slots need no allocation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    /// A byte for each slot: its piece's place among the set's labels, plus its twist times the set's slots.
    inline: [Block; INLINE_BLOCKS],
    /// The same, if they are too many. Copying an enum or a wide pointer that was just written stalls.
    heap: Option<Box<Heap>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Heap(Box<[Block]>);

/// A move that is searched. They are ordered as in the definition, and then by power.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub(super) u16);

impl Move {
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

impl State {
    #[inline(always)]
    pub(super) fn zeroed(blocks: usize) -> Self {
        let heap =
            (blocks > INLINE_BLOCKS).then(|| Box::new(Heap(vec![[0; BLOCK]; blocks].into())));
        Self { inline: [[0; BLOCK]; INLINE_BLOCKS], heap }
    }

    pub(super) fn from_values(values: impl ExactSizeIterator<Item = u8>) -> Self {
        let mut state = Self::zeroed(values.len().div_ceil(BLOCK));
        state.values_mut().iter_mut().zip(values).for_each(|(byte, value)| *byte = value);
        state
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> &[Block] {
        self.heap.as_ref().map_or(&self.inline, |heap| &heap.0)
    }

    #[inline(always)]
    pub(super) fn blocks_mut(&mut self) -> &mut [Block] {
        self.heap.as_mut().map_or(&mut self.inline, |heap| &mut heap.0)
    }

    /// One for each slot, and then zeros.
    #[inline(always)]
    pub(super) fn values(&self) -> &[u8] {
        self.blocks().as_flattened()
    }

    pub(super) fn values_mut(&mut self) -> &mut [u8] {
        self.blocks_mut().as_flattened_mut()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.heap.as_ref().map_or(0, |heap| size_of::<Heap>() + size_of_val(&*heap.0))
    }
}

impl fmt::Debug for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let used = self.values().iter().rposition(|&value| value != 0).map_or(0, |last| last + 1);
        out.debug_tuple("State").field(&&self.values()[..used]).finish()
    }
}
