//! The closed list of best-first search.

use std::fmt;
use std::ops::Index;

use super::costs::CostList;
use super::states::{Id, StateStore};
use crate::limits::{Budget, push};
use crate::{Cost, Puzzle, Reason, UNREACHABLE};

const NO_PARENT: Id = Id::MAX;

/// The states that a search has reached, each with `g`, the cost of the cheapest known path to it.
/// Index it by an [`Id`] to get the state back.
///
/// It keeps the paths too if states are reached by [`follow`](Self::follow).
pub struct ClosedList<'p, P: Puzzle> {
    states: StateStore<'p, P>,
    g: CostList,
    /// Each state's parent and the move from it. The vector ends at the last state that has a parent.
    parents: Vec<(Id, P::Move)>,
}

impl<'p, P: Puzzle> ClosedList<'p, P> {
    /// An empty list for the states of `puzzle`.
    pub fn new(puzzle: &'p P) -> Self {
        Self { states: StateStore::new(puzzle), g: CostList::new(), parents: Vec::new() }
    }

    /// The states.
    pub fn states(&self) -> &StateStore<'p, P> {
        &self.states
    }

    /// The cost of the cheapest known path to a state.
    #[inline(always)]
    pub fn g(&self, id: Id) -> Cost {
        self.g.get(id as usize)
    }

    /// Records that `state` is reached at the cost `g` with no parent, as a start is. Returns its id if the state is
    /// new or `g` is its least cost so far.
    ///
    /// # Errors
    /// As for [`StateStore::insert`].
    #[inline(always)]
    pub fn relax(
        &mut self,
        state: P::State,
        g: Cost,
        budget: &mut dyn Budget,
    ) -> Result<Option<Id>, Reason> {
        let improved = self.lower(state, g, budget)?;
        if let Some((parent, _)) = improved.and_then(|id| self.parents.get_mut(id as usize)) {
            *parent = NO_PARENT;
        }
        Ok(improved)
    }

    /// Like `relax`, but never inlined, so that code which runs rarely shares one copy.
    #[inline(never)]
    pub(crate) fn relax_outlined(
        &mut self,
        state: P::State,
        g: Cost,
        budget: &mut dyn Budget,
    ) -> Result<Option<Id>, Reason> {
        self.relax(state, g, budget)
    }

    /// Records the path through `parent` and then `mv`. Returns the id of the state reached, if that state is new or
    /// this path is the cheapest so far.
    ///
    /// # Errors
    /// As for [`StateStore::insert`].
    #[inline(always)]
    pub fn follow(
        &mut self,
        parent: Id,
        mv: P::Move,
        budget: &mut dyn Budget,
    ) -> Result<Option<Id>, Reason> {
        let (puzzle, before) = (self.states.puzzle(), &self.states[parent]);
        let g = self.g(parent).saturating_add(puzzle.cost(before, mv));
        let Some(id) = self.lower(puzzle.apply(before, mv), g, budget)? else { return Ok(None) };
        while self.parents.len() <= id as usize {
            push(&mut self.parents, (NO_PARENT, mv), budget)?;
        }
        self.parents[id as usize] = (parent, mv);
        Ok(Some(id))
    }

    /// The state before `id` on its path, and the move from there.
    #[inline(always)]
    pub fn parent(&self, id: Id) -> Option<(Id, P::Move)> {
        self.parents.get(id as usize).copied().filter(|&(parent, _)| parent != NO_PARENT)
    }

    /// The moves that lead to `id`. They cost less than its `g` if a state on the way has been
    /// reached more cheaply since.
    pub fn path(&self, id: Id) -> Vec<P::Move> {
        let steps = std::iter::successors(self.parent(id), |&(parent, _)| self.parent(parent));
        let mut moves: Vec<_> = steps.map(|(_, mv)| mv).collect();
        moves.reverse();
        moves
    }

    /// The cost of the cheapest known path to `state`, or [`UNREACHABLE`].
    #[inline]
    pub(crate) fn g_of(&self, state: &P::State) -> Cost {
        self.states.find(state).map_or(UNREACHABLE, |id| self.g(id))
    }

    /// Starts loading a state and its cost.
    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.states.prefetch_by_id(id);
        self.g.prefetch(id as usize);
    }

    /// Like `prefetch`, for a `state` that is probably stored. Its hash slot should have been prefetched already.
    #[inline(always)]
    pub(crate) fn prefetch_stored(&self, state: &P::State) {
        if let Some(id) = self.states.likely_id(state) {
            self.prefetch(id);
        }
    }

    #[inline(always)]
    pub(crate) fn set_g(&mut self, id: Id, g: Cost, budget: &mut dyn Budget) -> Result<(), Reason> {
        self.g.set(id as usize, g, budget)
    }

    /// Adds 1 to the cost of each state from `first` on, so that it may be reached at that cost again.
    pub(crate) fn reopen_from(&mut self, first: Id, budget: &mut dyn Budget) -> Result<(), Reason> {
        (first..self.states.len() as Id)
            .try_for_each(|id| self.set_g(id, self.g(id).saturating_add(1), budget))
    }

    /// The id of `state`, whose `g` is [`UNREACHABLE`] if it is new.
    #[inline(always)]
    pub(crate) fn insert(
        &mut self,
        state: P::State,
        budget: &mut dyn Budget,
    ) -> Result<Id, Reason> {
        // Push the cost first, so that no state lacks a cost if memory runs out.
        if self.g.len() == self.states.len() {
            self.g.push(budget)?;
        }
        Ok(self.states.insert(state, budget)?.0)
    }

    /// Takes over the contents of a list for the same puzzle, whose borrow of it may be shorter.
    pub(crate) fn replace_by(&mut self, other: ClosedList<P>) {
        self.states.replace_by(other.states);
        (self.g, self.parents) = (other.g, other.parents);
    }

    /// Frees the recorded paths.
    pub(crate) fn forget_paths(&mut self, budget: &mut dyn Budget) {
        budget.release(std::mem::take(&mut self.parents).capacity() * size_of::<(Id, P::Move)>());
    }

    #[inline(always)]
    fn lower(
        &mut self,
        state: P::State,
        g: Cost,
        budget: &mut dyn Budget,
    ) -> Result<Option<Id>, Reason> {
        let id = self.insert(state, budget)?;
        if g < self.g(id) { self.set_g(id, g, budget).map(|()| Some(id)) } else { Ok(None) }
    }
}

impl<P: Puzzle> Index<Id> for ClosedList<'_, P> {
    type Output = P::State;

    #[inline(always)]
    fn index(&self, id: Id) -> &P::State {
        &self.states[id]
    }
}

impl<P: Puzzle> fmt::Debug for ClosedList<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClosedList").field("len", &self.states.len()).finish_non_exhaustive()
    }
}
