//! A shuffle of an array whose length is known at compile time.

use super::vectors::{LANE, NOWHERE, Vectors};

/// Each lane of the result picks from every lane, so plain writes are faster for a longer array.
const WIDEST_WITH_VECTORS: usize = 64;

/// Where a byte of a [`Shuffle`]'s result comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The byte that was at this position.
    Position(u8),
    /// This value.
    Constant(u8),
}

/// A move that rearranges or overwrites the bytes of an array. `WIDTH` is a multiple of 16, up to 256.
///
/// Up to 64 bytes take a few vector instructions, if the processor that runs the program has SSSE3
/// or NEON. For pieces that also turn, see [`ModularShuffles`](super::ModularShuffles).
///
/// ```
/// use deepen::hardware::{Shuffle, Source};
///
/// let writes = [(0, Source::Position(3)), (3, Source::Position(0)), (15, Source::Constant(b'!'))];
/// assert_eq!(&Shuffle::new(writes).apply(b"pool the states."), b"loop the states!");
/// ```
#[derive(Clone, Debug)]
pub struct Shuffle<const WIDTH: usize> {
    /// For each byte of the result, the position that it is copied from, or else its constant.
    positions: [u8; WIDTH],
    constants: [u8; WIDTH],
    writes: Box<[(u8, Source)]>,
}

impl<const WIDTH: usize> Shuffle<WIDTH> {
    /// The shuffle that does all these `writes` at once. Each is a position and its source. The other
    /// bytes stay as they are.
    ///
    /// # Panics
    /// If a position is not below `WIDTH`.
    pub fn new(writes: impl IntoIterator<Item = (u8, Source)>) -> Self {
        const { assert!(WIDTH.is_multiple_of(LANE) && WIDTH <= 256, "WIDTH must be 16, 32, ... or 256") };
        let writes: Box<[_]> = writes.into_iter().collect();
        let mut positions = std::array::from_fn(|position| position as u8);
        let mut constants = [0; WIDTH];
        let checked = |position: u8| {
            assert!(usize::from(position) < WIDTH, "{WIDTH} bytes have no position {position}");
            position
        };
        for &(target, source) in &writes {
            let target = usize::from(checked(target));
            (positions[target], constants[target]) = match source {
                Source::Position(position) => (checked(position), 0),
                Source::Constant(value) => (NOWHERE, value),
            };
        }
        Self { positions, constants, writes }
    }

    /// The shuffled `bytes`.
    #[inline(always)]
    pub fn apply(&self, bytes: &[u8; WIDTH]) -> [u8; WIDTH] {
        if WIDTH <= WIDEST_WITH_VECTORS
            && let Some(vectors) = Vectors::detect()
        {
            return self.with_vectors(vectors, bytes);
        }
        self.without_vectors(bytes)
    }

    #[inline(always)]
    fn with_vectors(&self, vectors: Vectors, bytes: &[u8; WIDTH]) -> [u8; WIDTH] {
        let mut result = self.constants;
        for (out, &positions) in
            result.as_chunks_mut().0.iter_mut().zip(self.positions.as_chunks().0)
        {
            for (start, &lane) in (0..).step_by(LANE).zip(bytes.as_chunks().0) {
                let indices = if WIDTH == LANE {
                    positions
                } else {
                    vectors.indices_in_lane(positions, start)
                };
                *out = vectors.pick(*out, lane, indices);
            }
        }
        result
    }

    #[inline(never)]
    pub(super) fn without_vectors(&self, bytes: &[u8; WIDTH]) -> [u8; WIDTH] {
        let mut result = *bytes;
        // The remainders change nothing, but spare the bounds checks.
        for &(target, source) in &self.writes {
            result[usize::from(target) % WIDTH] = match source {
                Source::Position(position) => bytes[usize::from(position) % WIDTH],
                Source::Constant(value) => value,
            };
        }
        result
    }
}
