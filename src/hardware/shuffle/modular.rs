//! Shuffles of any length, each followed by an addition.

use std::array;
use std::ops::Range;

use itertools::{Itertools, izip};

#[cfg(target_arch = "x86_64")]
use super::vectors::Avx2;
use super::vectors::{BLOCK, Block, LANE, Lane, NOWHERE, Vectors};

/// All moves of a puzzle whose pieces turn as they move. Each byte of a move's result is a byte of
/// the state plus a constant, modulo the number of values of its position.
///
/// A state has any length, and is padded with zeros to whole blocks of 32 bytes. A move takes a few
/// vector instructions for each block, if the processor that runs the program has AVX2, SSSE3 or NEON.
///
/// ```
/// use deepen::hardware::ModularShuffles;
///
/// // Three dials with ten digits each. The only move swaps the first two and adds 5 to the last.
/// let moves = ModularShuffles::new(&[10; 3], [vec![(1, 0), (0, 0), (2, 5)]]);
/// let (mut before, mut after) = ([[0; 32]], [[0; 32]]);
/// before[0][..3].copy_from_slice(&[1, 2, 7]);
/// moves.apply(0, &before, &mut after);
/// assert_eq!(after[0][..3], [2, 1, 2]);
/// ```
#[derive(Debug)]
pub struct ModularShuffles {
    pub(super) instructions: Instructions,
    /// For each block, the lanes that any move fills it from. All moves go through the same lanes, so
    /// no branch depends on the move.
    lanes: Vec<Range<usize>>,
    moves: Vec<Move>,
}

#[derive(Debug)]
struct Move {
    /// For each block and each of its lanes: the bytes to pick.
    indices: Vec<Block>,
    /// For each block.
    additions: Vec<Addition>,
}

#[derive(Debug)]
struct Addition {
    addend: Block,
    /// The greatest value that does not wrap round, and what is taken off one that does.
    greatest: Block,
    modulus: Block,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Instructions {
    Plain,
    Vectors(Vectors),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Instructions {
    /// Those that this processor has, the fastest last.
    pub(super) fn detected() -> impl Iterator<Item = Self> {
        let all = [
            Some(Self::Plain),
            Vectors::detect().map(Self::Vectors),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
        ];
        all.into_iter().flatten()
    }
}

impl ModularShuffles {
    /// Compiles the `moves` of states whose byte at position `p` is below `moduli[p]`. For each
    /// position, a move lists the position that the byte comes from and the number that is added.
    ///
    /// The moves are gone through twice, so that they need not all be in memory.
    ///
    /// # Panics
    /// If a modulus is not from 1 to 256, if a move has not one pair for each position, or if it takes
    /// a byte from a position that is missing or has another modulus.
    pub fn new(
        moduli: &[usize],
        moves: impl IntoIterator<Item = Vec<(usize, usize)>, IntoIter: Clone>,
    ) -> Self {
        assert!(moduli.iter().all(|it| (1..=256).contains(it)), "a modulus must be from 1 to 256");
        let (moves, mut lanes) = (moves.into_iter(), vec![0..0; moduli.len().div_ceil(BLOCK)]);
        for sources in moves.clone() {
            assert!(
                sources.iter().map(|it| moduli.get(it.0)).eq(moduli.iter().map(Some)),
                "a move must fill each position from one that has the same modulus"
            );
            for (position, (source, _)) in sources.into_iter().enumerate() {
                let (range, lane) = (&mut lanes[position / BLOCK], source / LANE);
                let start = if range.end == 0 { lane } else { range.start.min(lane) };
                *range = start..range.end.max(lane + 1);
            }
        }
        let moves = moves.map(|sources| Move::new(&sources, moduli, &lanes)).collect_vec();
        let instructions = Instructions::detected().last().unwrap_or(Instructions::Plain);
        Self { instructions, lanes, moves }
    }

    /// The number of blocks in a state.
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.lanes.len()
    }

    /// Writes into the first [`blocks`](Self::blocks) of `to` the state that the move with the number
    /// `mv` makes of `from`.
    ///
    /// # Panics
    /// If there is no such move, or if `from` lacks a block that the moves read.
    #[inline(always)]
    pub fn apply(&self, mv: usize, from: &[[u8; 32]], to: &mut [[u8; 32]]) {
        match self.instructions {
            Instructions::Plain => self.without_vectors(mv, from, to),
            Instructions::Vectors(vectors) => self.with_vectors(vectors, mv, from, to),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `avx2` proves that the processor has the instructions that the function may use.
            Instructions::Avx2(avx2) => unsafe { self.with_avx2(avx2, mv, from, to) },
        }
    }

    #[inline(never)]
    fn without_vectors(&self, mv: usize, from: &[Block], to: &mut [Block]) {
        self.run(mv, from, to, |earlier, lane, indices| {
            array::from_fn(|at| earlier[at] | lane.get(usize::from(indices[at])).unwrap_or(&0))
        });
    }

    #[inline(never)]
    fn with_vectors(&self, vectors: Vectors, mv: usize, from: &[Block], to: &mut [Block]) {
        self.run(mv, from, to, |earlier, lane, indices| {
            let [earlier, indices]: [[Lane; 2]; 2] = bytemuck::must_cast([earlier, indices]);
            let half = |half: usize| vectors.pick(earlier[half], lane, indices[half]);
            bytemuck::must_cast([half(0), half(1)])
        });
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn with_avx2(&self, avx2: Avx2, mv: usize, from: &[Block], to: &mut [Block]) {
        self.run(mv, from, to, |earlier, lane, indices| avx2.pick(earlier, lane, indices));
    }

    /// The compiler turns the addition into the vector instructions of the function that this is inlined in.
    #[inline(always)]
    fn run(
        &self,
        mv: usize,
        from: &[Block],
        to: &mut [Block],
        pick: impl Fn(Block, Lane, Block) -> Block,
    ) {
        let (Move { indices, additions }, from) =
            (&self.moves[mv], from.as_flattened().as_chunks().0);
        let mut indices = indices.iter();
        for (out, lanes, Addition { addend, greatest, modulus }) in
            izip!(to, &self.lanes, additions)
        {
            let mut block = [0; BLOCK];
            for (&lane, &indices) in from[lanes.clone()].iter().zip(&mut indices) {
                block = pick(block, lane, indices);
            }
            *out = array::from_fn(|at| {
                let wraps = u8::from(block[at] > greatest[at]).wrapping_neg();
                block[at].wrapping_add(addend[at]).wrapping_sub(modulus[at] & wraps)
            });
        }
    }
}

impl Move {
    fn new(sources: &[(usize, usize)], moduli: &[usize], lanes: &[Range<usize>]) -> Self {
        let (mut indices, mut additions) = (Vec::new(), Vec::new());
        for (sources, moduli, lanes) in izip!(sources.chunks(BLOCK), moduli.chunks(BLOCK), lanes) {
            let first = indices.len();
            indices.resize(first + lanes.len(), [NOWHERE; BLOCK]);
            let [mut addend, mut greatest, mut modulus] = [[0; BLOCK]; 3];
            for (at, (&(source, added), &values)) in sources.iter().zip(moduli).enumerate() {
                indices[first + source / LANE - lanes.start][at] = (source % LANE) as u8;
                addend[at] = (added % values) as u8;
                greatest[at] = (values - 1 - added % values) as u8;
                // 256 becomes 0, which is right because a byte wraps round there by itself.
                modulus[at] = values as u8;
            }
            additions.push(Addition { addend, greatest, modulus });
        }
        Self { indices, additions }
    }
}
