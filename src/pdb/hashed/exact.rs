//! Pattern databases without a ranking.

use std::fmt;
use std::hash::Hash;
use std::time::Duration;

use foldhash::HashMap;

use crate::heuristic::Heuristic;
use crate::limits::{Budget, Reservation};
use crate::pdb::sequential;
use crate::pdb::sequential::{Extent, Space, Storage};
use crate::puzzle::Reversible;
use crate::setup::Setup;
use crate::store::Costs;
use crate::{Cost, Puzzle, Reason, Result, UNREACHABLE};

const TASK: &str = "hashed pattern database";
/// The size is not known beforehand, so there is no forecast: the work is counted as it is done.
const PRICE_OF_A_MOVE: Duration = Duration::from_nanos(100);

/// A pattern database that needs only a function from a state to its pattern.
///
/// It searches backwards from the goals, keeping one state for each pattern. So states with the
/// same pattern must have predecessors with the same patterns at the same costs: the function may
/// forget only what does not decide which moves are legal.
///
/// It keeps the patterns themselves, and so knows dead ends. A [`CompactDatabase`](crate::heuristic::CompactDatabase)
/// is far smaller and faster, is built on all cores, and can be cached.
pub struct HashedDatabase<K, F> {
    distances: HashMap<K, Cost>,
    pattern: F,
    reservation: Reservation,
}

impl<K: Eq + Hash, F> HashedDatabase<K, F> {
    /// The distances of all patterns from which a goal can be reached.
    ///
    /// # Errors
    /// [`Error::Stopped`](crate::Error::Stopped) if they do not fit the memory budget, or the work
    /// is cancelled.
    pub fn build<P: Reversible>(puzzle: &P, pattern: F, setup: &Setup) -> Result<Self>
    where
        F: Fn(&P::State) -> K,
    {
        let reservation = setup.memory().reserve(0)?;
        let database = Self { distances: HashMap::default(), pattern, reservation };
        let mut report = |Filling { database, .. }: &Filling<P, K, F>, extent: Extent| {
            if extent.expanded.is_multiple_of(1 << 10) {
                let (found, room) = (database.distances.len(), database.distances.capacity());
                setup.progress().advance(TASK, found as u64, room as u64);
            }
            true
        };
        let filling = Filling { puzzle, database };
        let filled = sequential::build(&Backwards(puzzle), filling, setup, &mut report);
        setup.progress().finish(TASK);
        Ok(filled?.0.database)
    }

    /// The number of patterns.
    pub fn entries(&self) -> usize {
        self.distances.len()
    }
}

/// The puzzle's own states, each of which stands for its pattern.
struct Backwards<'a, P>(&'a P);

impl<P: Reversible> Space for Backwards<'_, P> {
    type Pattern = P::State;

    fn goals(&self) -> impl IntoIterator<Item = P::State> {
        self.0.goals()
    }

    fn predecessors<E>(
        &self,
        state: &P::State,
        mut visit: impl FnMut(P::State, Cost) -> Result<(), E>,
    ) -> Result<(), E> {
        for (before, mv) in self.0.predecessors(state) {
            let cost = self.0.cost(&before, mv);
            visit(before, cost)?;
        }
        Ok(())
    }

    fn price(&self, _: u32, moves: u32) -> Duration {
        PRICE_OF_A_MOVE * moves
    }
}

/// A database while it is built.
struct Filling<'a, P, K, F> {
    puzzle: &'a P,
    database: HashedDatabase<K, F>,
}

impl<P: Puzzle, K: Eq + Hash, F: Fn(&P::State) -> K> Costs for Filling<'_, P, K, F> {
    type Reached = P::State;
    type Node = P::State;

    fn lower(
        &mut self,
        state: P::State,
        g: Cost,
        budget: &mut dyn Budget,
    ) -> Result<Option<P::State>, Reason> {
        let HashedDatabase { distances, pattern, reservation } = &mut self.database;
        if distances.len() == distances.capacity() {
            // While the map doubles, the old one lives too. A pattern is taken to own no more heap
            // memory than its state.
            let entry = size_of::<(K, Cost)>() + 1 + self.puzzle.heap_bytes(&state);
            reservation.resize(distances.len() * entry * 7 / 2)?;
        }
        let known = distances.entry(pattern(&state)).or_insert(UNREACHABLE);
        if g >= *known {
            return Ok(None);
        }
        *known = g;
        budget.reserve(self.puzzle.heap_bytes(&state)).map(|()| Some(state))
    }

    fn dequeue(&self, state: &P::State, budget: &mut dyn Budget) -> Cost {
        budget.release(self.puzzle.heap_bytes(state));
        self.database.distance(state)
    }
}

impl<P: Puzzle, K: Eq + Hash, F: Fn(&P::State) -> K> Storage for Filling<'_, P, K, F> {
    fn locate(&self, state: P::State) -> P::State {
        state
    }
}

impl<K: Eq + Hash, F> HashedDatabase<K, F> {
    #[inline]
    fn distance<S>(&self, state: &S) -> Cost
    where
        F: Fn(&S) -> K,
    {
        self.distances.get(&(self.pattern)(state)).copied().unwrap_or(UNREACHABLE)
    }
}

impl<P, K, F> Heuristic<P> for HashedDatabase<K, F>
where
    P: Puzzle,
    K: Eq + Hash + Send + Sync,
    F: Fn(&P::State) -> K + Send + Sync,
{
    type Memo = ();

    #[inline]
    fn estimate(&self, _: &P, state: &P::State) -> (Cost, ()) {
        (self.distance(state), ())
    }
}

impl<K, F> fmt::Debug for HashedDatabase<K, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.distances.len();
        f.debug_struct("HashedDatabase").field("entries", &entries).finish_non_exhaustive()
    }
}
