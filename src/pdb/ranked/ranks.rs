//! An abstraction with its type erased, so that what searches it is compiled once.

use smallvec::SmallVec;

use super::abstraction::Abstraction;
use crate::{Cost, Error};

/// The patterns of an [`Abstraction`], known by their ranks alone.
pub(crate) trait Ranks: Sync {
    fn name(&self) -> String;

    /// One more than the greatest rank.
    fn count(&self) -> usize;

    /// The length of the finished table.
    fn table_len(&self) -> usize;

    fn goal_ranks(&self) -> Box<dyn Iterator<Item = usize> + '_>;

    /// The rank of each predecessor, with the cost of its move.
    fn predecessor_ranks(&self, rank: usize) -> SmallVec<[(usize, Cost); 16]>;
}

impl<A: Abstraction> Ranks for A {
    fn name(&self) -> String {
        self.key()
    }

    fn count(&self) -> usize {
        self.size()
    }

    fn table_len(&self) -> usize {
        self.entries()
    }

    fn goal_ranks(&self) -> Box<dyn Iterator<Item = usize> + '_> {
        Box::new(self.goals().into_iter().map(|goal| self.rank(&goal)))
    }

    fn predecessor_ranks(&self, rank: usize) -> SmallVec<[(usize, Cost); 16]> {
        let mut found = SmallVec::new();
        self.predecessors(&self.unrank(rank), |before, cost| {
            found.push((self.rank(&before), cost));
        });
        found
    }
}

#[cold]
pub(crate) fn rank_too_large(ranks: &dyn Ranks, rank: usize) -> Error {
    let (name, size) = (ranks.name(), ranks.count());
    Error::Invalid(format!("{name}: found the rank {rank}, expected one below the size, {size}"))
}
