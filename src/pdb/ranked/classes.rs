//! An abstraction with one rank for each class of symmetric patterns.

use std::fmt;

use super::abstraction::Abstraction;
use crate::{Cost, Error, Result};

/// The classes of an [`Abstraction`]'s patterns under its symmetries. Its table is smaller by nearly
/// their number, and gives the same distances.
///
/// The ranks must come in *blocks* of equal length that each symmetry takes to one another, as they do
/// if a rank is that of some pieces' places, followed by anything else. One block of each class is
/// kept, and a list of four bytes a block says which. It is for tables:
/// [exploring](crate::explore) it would count classes, not patterns.
///
/// ```
/// use deepen::heuristic::{Abstraction, Classes, Table};
/// use deepen::{Cost, setup::Setup};
///
/// /// Two wheels of ten digits, which turn both ways and open at 00.
/// struct Lock;
///
/// impl Abstraction for Lock {
///     type Pattern = [usize; 2];
///
///     fn key(&self) -> String {
///         "lock: two wheels of ten".into()
///     }
///     fn size(&self) -> usize {
///         100
///     }
///     fn rank(&self, [a, b]: &[usize; 2]) -> usize {
///         10 * a + b
///     }
///     fn unrank(&self, rank: usize) -> [usize; 2] {
///         [rank / 10, rank % 10]
///     }
///     fn goals(&self) -> impl IntoIterator<Item = [usize; 2]> {
///         [[0, 0]]
///     }
///     fn predecessors(&self, &[a, b]: &[usize; 2], mut visit: impl FnMut([usize; 2], Cost)) {
///         for turn in [1, 9] {
///             visit([(a + turn) % 10, b], 1);
///             visit([a, (b + turn) % 10], 1);
///         }
///     }
/// }
///
/// let mirrored = |digits: &[usize; 2], symmetry| digits.map(|digit| [digit, (10 - digit) % 10][symmetry]);
/// let classes = Classes::new(Lock, 10, 2, mirrored)?;
/// let table = Table::build(&classes, &Setup::new())?;
/// assert_eq!((table.entries(), table.distance(classes.rank(&[7, 2]))), (60, 5));
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone)]
pub struct Classes<A, F> {
    abstraction: A,
    image: F,
    block: usize,
    /// For each block: its class, above the symmetry that takes it to the block that is kept.
    blocks: Vec<u32>,
    /// For each class: the block that is kept, and a bit for each other symmetry that leaves it there.
    kept: Vec<(u32, u64)>,
}

const SYMMETRY_BITS: u32 = u64::BITS.ilog2();

impl<A: Abstraction, F: Fn(&A::Pattern, usize) -> A::Pattern + Sync> Classes<A, F> {
    /// The classes of `abstraction`, whose blocks have `block` ranks and begin with that of a pattern.
    ///
    /// `image` gives a pattern under each of so many `symmetries`, of which 0 is the identity. They
    /// form a group, and each takes goals to goals, and moves to moves of the same cost.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there are 1 to 64 symmetries, which form a group on the blocks, and the
    /// abstraction has an entry for each rank, in fewer than 2²⁶ whole blocks.
    pub fn new(abstraction: A, block: usize, symmetries: usize, image: F) -> Result<Self> {
        let (size, key) = (abstraction.size(), abstraction.key());
        let invalid = |cause: &str| Err(Error::Invalid(format!("{key}: {cause}")));
        if !(1..=1 << SYMMETRY_BITS).contains(&symmetries) {
            return invalid(&format!("found {symmetries} symmetries, expected 1 to 64"));
        }
        let is_whole = block > 0 && size.is_multiple_of(block) && abstraction.entries() == size;
        if !is_whole || size / block > (u32::MAX >> SYMMETRY_BITS) as usize {
            return invalid(&format!(
                "expected an entry for each of its {size} ranks, in fewer than 2^26 blocks of {block}"
            ));
        }
        let (mut blocks, mut kept) = (Vec::<u32>::new(), Vec::new());
        for own in 0..size / block {
            let first = abstraction.unrank(own * block);
            let images =
                (0..symmetries).map(|at| (abstraction.rank(&image(&first, at)) / block, at));
            let images: Vec<_> = images.collect();
            let (least, symmetry) = images.iter().copied().min().unwrap_or_default();
            let class = match blocks.get(least).map(|known| known >> SYMMETRY_BITS) {
                None if images[0].0 == own => {
                    let fixing = images[1..].iter().filter(|&&(image, _)| image == own);
                    kept.push((own as u32, fixing.map(|&(_, at)| 1_u64 << at).sum()));
                    kept.len() as u32 - 1
                }
                Some(class) if images[0].0 == own && kept[class as usize].0 == least as u32 => {
                    class
                }
                _ => {
                    return invalid(&format!(
                        "at the rank {}, the symmetries form no group whose first is the identity",
                        own * block
                    ));
                }
            };
            blocks.push(class << SYMMETRY_BITS | symmetry as u32);
        }
        let classes = Self { abstraction, image, block, blocks, kept };
        match classes.scattered_rank(symmetries) {
            Some(rank) => invalid(&format!(
                "a symmetry takes the rank {rank} and the first of its block to different blocks of {block}"
            )),
            None => Ok(classes),
        }
    }

    /// A rank whose block some symmetry scatters, from a few samples.
    fn scattered_rank(&self, symmetries: usize) -> Option<usize> {
        const SAMPLED_BLOCKS: usize = 64;
        let Self { abstraction, image, block, .. } = self;
        let mut found = None;
        for first in
            (0..self.blocks.len().min(SAMPLED_BLOCKS)).map(|own| abstraction.unrank(own * block))
        {
            abstraction.predecessors(&first, |pattern, _| {
                let rank = abstraction.rank(&pattern);
                let first = abstraction.unrank(rank / block * block);
                let block_of =
                    |pattern, symmetry| abstraction.rank(&image(pattern, symmetry)) / block;
                if (0..symmetries).any(|it| block_of(&pattern, it) != block_of(&first, it)) {
                    found.get_or_insert(rank);
                }
            });
        }
        found
    }
}

impl<A: Abstraction, F: Fn(&A::Pattern, usize) -> A::Pattern + Sync> Abstraction for Classes<A, F> {
    type Pattern = A::Pattern;

    fn key(&self) -> String {
        format!("{}, by class", self.abstraction.key())
    }

    fn size(&self) -> usize {
        self.kept.len() * self.block
    }

    #[inline]
    fn rank(&self, pattern: &A::Pattern) -> usize {
        let Self { abstraction, image, block, .. } = self;
        let found = self.blocks[abstraction.rank(pattern) / block] as usize;
        let (class, pattern) =
            (found >> SYMMETRY_BITS, image(pattern, found % (1 << SYMMETRY_BITS)));
        let ((kept, mut fixing), mut rank) = (self.kept[class], abstraction.rank(&pattern));
        // In a block that is its own image, a class has several patterns. The least stands for all.
        while fixing != 0 {
            rank = rank.min(abstraction.rank(&image(&pattern, fixing.trailing_zeros() as usize)));
            fixing &= fixing - 1;
        }
        // A rank outside its block, which only a wrong `block` gives, is one that the builder refuses.
        let within = rank.checked_sub(kept as usize * block).filter(|within| within < block);
        within.map_or(self.size(), |within| class * block + within)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> A::Pattern {
        self.abstraction
            .unrank(self.kept[rank / self.block].0 as usize * self.block + rank % self.block)
    }

    fn goals(&self) -> impl IntoIterator<Item = A::Pattern> {
        self.abstraction.goals()
    }

    #[inline]
    fn predecessors(&self, pattern: &A::Pattern, visit: impl FnMut(A::Pattern, Cost)) {
        self.abstraction.predecessors(pattern, visit);
    }
}

impl<A, F> fmt::Debug for Classes<A, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Classes").field("blocks", &self.kept.len()).finish_non_exhaustive()
    }
}
