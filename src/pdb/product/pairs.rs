//! The pairs of patterns of two coordinates that moves can reach, numbered.
//!
//! The patterns of the second fall into blocks of one size, which moves carry onto one another, so that each
//! pattern of the first meets only one block. The finest such blocks are found as by Atkinson (1975). If the
//! two coordinates track different pieces of a group, every pair in a block is reached, so no rank is unused.

use itertools::Itertools;

use super::coordinate::Coordinate;
use crate::limits::Reservation;
use crate::pdb::Abstraction;
use crate::setup::Setup;
use crate::store::DisjointSets;
use crate::{Cost, Error, Result};

/// The pairs of patterns of two [`Coordinate`]s, as a ranked [`Abstraction`].
///
/// If the two coordinates together determine a state, [`Exploration::patterns`](crate::explore::Exploration::patterns)
/// counts the puzzle's states from this, with two table reads for each move.
pub struct Pairs {
    name: String,
    first: Coordinate,
    second: Coordinate,
    /// The patterns of the second, block by block.
    blocks: Vec<u32>,
    block_size: usize,
    /// For each pattern of the first, where its block starts.
    starts: Vec<u32>,
    /// For each of the second, its place in its block.
    places: Vec<u32>,
    _memory: Reservation,
}

impl Pairs {
    /// Ranks the pairs. The `name` is the abstraction's [key](Abstraction::key).
    ///
    /// # Errors
    /// [`Error::Invalid`] if the coordinates have symmetries or different numbers of moves, and
    /// [`Error::Stopped`] if the work is cancelled or out of memory.
    pub fn new(
        name: String,
        [mut first, mut second]: [Coordinate; 2],
        setup: &Setup,
    ) -> Result<Self> {
        if first.moves() != second.moves() || first.symmetries() > 1 || second.symmetries() > 1 {
            let rule = "both coordinates must have the same moves, and no symmetries";
            return Err(Error::Invalid(format!("{name}: {rule}")));
        }
        drop((first.take_members()?, second.take_members()?));
        let memory =
            setup.memory().reserve((first.classes() + 6 * second.classes()) * size_of::<u32>())?;
        let moved = |pattern: usize, mv: usize| second.neighbours(pattern)[mv].class();
        let partners = first.follow(|partner, mv| moved(partner as usize, mv) as u32);
        let (mut sets, mut due) = (DisjointSets::new(second.classes()), Vec::new());
        for (pattern, &partner) in partners.iter().enumerate() {
            setup.cancel().check()?;
            for (mv, next) in first.neighbours(pattern).iter().enumerate() {
                let (one, other) = (moved(partner as usize, mv), partners[next.class()] as usize);
                due.extend(sets.join(one, other).then_some((one, other)));
            }
            while let Some((one, other)) = due.pop() {
                let images = (0..second.moves()).map(|mv| (moved(one, mv), moved(other, mv)));
                due.extend(images.filter(|&(one, other)| sets.join(one, other)));
            }
        }
        let by_block = (0..second.classes()).map(|it| (sets.least(it) as u64) << 32 | it as u64);
        let blocks: Vec<u32> = by_block.sorted_unstable().map(|it| it as u32).collect();
        let block_size = blocks.partition_point(|&pattern| sets.least(pattern as usize) == 0);
        let mut places = vec![0; blocks.len()];
        blocks.iter().zip(0..).for_each(|(&pattern, place)| places[pattern as usize] = place);
        let start =
            |partner: u32| places[partner as usize] - places[partner as usize] % block_size as u32;
        let starts = partners.into_iter().map(start).collect();
        let places = places.into_iter().map(|place| place % block_size as u32).collect();
        Ok(Self { name, first, second, blocks, block_size, starts, places, _memory: memory })
    }
}

impl Abstraction for Pairs {
    type Pattern = (usize, usize);

    fn key(&self) -> String {
        self.name.clone()
    }

    fn size(&self) -> usize {
        self.first.classes() * self.block_size
    }

    #[inline(always)]
    fn rank(&self, &(first, second): &(usize, usize)) -> usize {
        first * self.block_size + self.places[second] as usize
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> (usize, usize) {
        let (first, place) = (rank / self.block_size, rank % self.block_size);
        (first, self.blocks[self.starts[first] as usize + place] as usize)
    }

    fn goals(&self) -> impl IntoIterator<Item = (usize, usize)> {
        [(0, 0)]
    }

    #[inline(always)]
    fn predecessors(
        &self,
        &(first, second): &(usize, usize),
        mut visit: impl FnMut((usize, usize), Cost),
    ) {
        for (first, second) in
            self.first.neighbours(first).iter().zip(self.second.neighbours(second))
        {
            visit((first.class(), second.class()), 1);
        }
    }

    /// With identical pieces some ranks may be unused, which only costs the count some time.
    fn is_undirected(&self) -> bool {
        true
    }
}
