//! One pattern database: the distances in an abstract space, as far out as a size limit allows.

use super::finished;
use super::keys::Keys;
use super::space::Space;
use crate::limits::Budget;
use crate::pdb::KeyedDistances;
use crate::pdb::hashed::ribbon::Solution;
use crate::pdb::sequential;
use crate::pdb::sequential::{Extent, Storage};
use crate::puzzles::psvn::state::State;
use crate::setup::Setup;
use crate::store::Costs;
use crate::{Cost, Reason, Result, UNREACHABLE};

/// This many moves count as one entry, so that a size limit bounds time as well as memory.
const MOVES_PER_ENTRY: usize = 20;

/// Entries between reports of progress.
const REPORT_EVERY: usize = 1 << 16;

pub(super) struct Table {
    distances: KeyedDistances,
    /// Every distance below this is in the table. [`UNREACHABLE`] if the search ran to its end.
    horizon: Cost,
    size: usize,
}

impl Table {
    /// Searches `space` backwards from its goals until it ends or the [size](Self::size) passes
    /// `limit`. `advance` hears of the growth now and then.
    pub fn build<const WIDTH: usize>(
        space: &Space<WIDTH>,
        limit: usize,
        setup: &Setup,
        advance: &dyn Fn(usize),
    ) -> Result<Self, Reason> {
        let (mut size, mut reported) = (0, 0);
        let mut go_on = |filling: &Filling<WIDTH>, extent: Extent| {
            size = filling.distances.len().max(extent.moves / MOVES_PER_ENTRY);
            if size - reported >= REPORT_EVERY {
                advance(size - std::mem::replace(&mut reported, size));
            }
            size <= limit
        };
        let empty = Filling { keys: &space.keys, distances: KeyedDistances::new(setup.memory())? };
        let (Filling { distances, .. }, horizon) =
            sequential::build(space, empty, setup, &mut go_on)?;
        let size = size.max(distances.len());
        Ok(Self { distances, horizon, size })
    }

    /// The number of entries, or more if the space has very many moves for each.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn is_complete(&self) -> bool {
        self.horizon == UNREACHABLE
    }

    /// The mean distance of the entries.
    pub fn mean(&self) -> f64 {
        let distances =
            self.distances.entries().map(|(_, distance)| self.horizon.min(distance.into()));
        distances.sum::<Cost>() as f64 / self.distances.len() as f64
    }

    pub fn solve(&self, setup: &Setup) -> Result<Solution> {
        finished::solve(&self.distances, self.horizon, setup)
    }
}

/// A table while it is built, with the keys of abstract states.
struct Filling<'a, const WIDTH: usize> {
    keys: &'a Keys,
    distances: KeyedDistances,
}

impl<const WIDTH: usize> Costs for Filling<'_, WIDTH> {
    type Reached = (State<WIDTH>, u128);
    type Node = State<WIDTH>;

    #[inline(always)]
    fn lower(
        &mut self,
        (state, key): Self::Reached,
        g: Cost,
        _: &mut dyn Budget,
    ) -> Result<Option<State<WIDTH>>, Reason> {
        Ok(self.distances.lower(key, g as u32)?.then_some(state))
    }

    #[inline(always)]
    fn dequeue(&self, state: &State<WIDTH>, _: &mut dyn Budget) -> Cost {
        self.distances.get(self.keys.of(state)).map_or(UNREACHABLE, Cost::from)
    }

    #[inline(always)]
    fn prefetch(&self, state: &State<WIDTH>) {
        self.distances.prefetch(self.keys.of(state));
    }
}

impl<const WIDTH: usize> Storage for Filling<'_, WIDTH> {
    const FARTHEST: Cost = u32::MAX as Cost;

    #[inline(always)]
    fn locate(&self, state: State<WIDTH>) -> Self::Reached {
        let key = self.keys.of(&state);
        self.distances.prefetch(key);
        (state, key)
    }
}
