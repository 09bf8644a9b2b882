//! Estimates from the tables.
//!
//! A look-up is a chain of reads that each miss the cache, so all children of a batch take one step of it
//! before any takes the next. A child that one look-up cuts off skips the later ones.

use std::marker::PhantomData;

use super::dual_plan::DualPlan;
use super::dual_search::DualSearch;
use super::lookups::{KEPT, Lookups, PerLookup, greatest};
use super::tables::{Databases, Tables, hash};
use crate::heuristic::{Children, Heuristic, LookAhead, Stage, Step};
use crate::puzzles::twisty::puzzle::Twisty;
use crate::puzzles::twisty::state::{Move, State};
use crate::{Cost, Puzzle};

/// What is kept beside a state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memo {
    distances: PerLookup,
    /// What one step of a look-up leaves for the next.
    pending: [u64; 2],
}

/// Some states to look up, each with its memo and the move that led to it, if that is known. The methods are
/// those of [`Children`].
trait Batch {
    fn is_empty(&self) -> bool;
    fn visit(&mut self, visit: impl FnMut(&mut Memo, Option<Move>, &State));
    fn retain(&mut self, is_wanted: impl FnMut(&Memo) -> bool);
    fn sift(&mut self, estimate: impl FnMut(&mut Memo, Option<Move>) -> Cost);
}

/// Finds the twisty memo, move and state in a child of the puzzle `P`, whose memos have the type `M`.
pub(super) trait AsTwisty<P: Puzzle, M>: Copy {
    fn child<'a>(
        self,
        memo: &'a mut M,
        mv: P::Move,
        state: &'a P::State,
    ) -> (&'a mut Memo, Move, &'a State);
    fn memo(self, memo: &M) -> &Memo;
}

impl AsTwisty<Twisty, Memo> for () {
    #[inline(always)]
    fn child<'a>(
        self,
        memo: &'a mut Memo,
        mv: Move,
        state: &'a State,
    ) -> (&'a mut Memo, Move, &'a State) {
        (memo, mv, state)
    }

    #[inline(always)]
    fn memo(self, memo: &Memo) -> &Memo {
        memo
    }
}

struct ChildBatch<'a, C, L, P, M>(&'a mut C, L, PhantomData<(&'a P, M)>);

impl<P: Puzzle, M, C: Children<P, M>, L: AsTwisty<P, M>> Batch for ChildBatch<'_, C, L, P, M> {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    fn visit(&mut self, mut visit: impl FnMut(&mut Memo, Option<Move>, &State)) {
        self.0.visit(|memo, mv, state| {
            let (memo, mv, state) = self.1.child(memo, mv, state);
            visit(memo, Some(mv), state);
        });
    }

    #[inline(always)]
    fn retain(&mut self, mut is_wanted: impl FnMut(&Memo) -> bool) {
        self.0.retain(|memo| is_wanted(self.1.memo(memo)));
    }

    #[inline(always)]
    fn sift(&mut self, mut estimate: impl FnMut(&mut Memo, Option<Move>) -> Cost) {
        self.0.sift(|_, memo, step| {
            let (memo, mv, _) = self.1.child(memo, step.mv(), step.child());
            estimate(memo, Some(mv))
        });
    }
}

struct Single<'a> {
    state: &'a State,
    mv: Option<Move>,
    /// `None` once it needs no more look-ups.
    memo: Option<&'a mut Memo>,
    estimate: Cost,
}

impl Batch for Single<'_> {
    fn is_empty(&self) -> bool {
        self.memo.is_none()
    }

    fn visit(&mut self, mut visit: impl FnMut(&mut Memo, Option<Move>, &State)) {
        self.memo.iter_mut().for_each(|memo| visit(memo, self.mv, self.state));
    }

    fn retain(&mut self, mut is_wanted: impl FnMut(&Memo) -> bool) {
        self.memo.take_if(|memo| !is_wanted(memo));
    }

    fn sift(&mut self, mut estimate: impl FnMut(&mut Memo, Option<Move>) -> Cost) {
        self.estimate =
            self.estimate.max(self.memo.as_mut().map_or(0, |memo| estimate(memo, self.mv)));
    }
}

impl Databases {
    /// Begins the `memo` of a child, and gives the estimate that needs no look-up.
    #[inline(always)]
    pub(super) fn inherit(&self, parent: &Memo, mv: Move, memo: &mut Memo) -> Cost {
        memo.distances = parent.distances;
        greatest(&parent.distances, self.0.lookups.unchanged.get(mv.index()).unwrap_or(&[0; KEPT]))
            .into()
    }

    /// The rest of the estimate for one `state`, or all of it if there is no move.
    #[inline(never)]
    pub(super) fn look_up_one(&self, state: &State, mv: Option<Move>, memo: &mut Memo) -> Cost {
        let mut single = Single { state, mv, memo: Some(memo), estimate: 0 };
        self.look_up(&mut single);
        single.estimate
    }

    /// The rest of the estimates for the `children` of a batch.
    #[inline(always)]
    pub(super) fn look_up_all<P: Puzzle, M>(
        &self,
        children: &mut impl Children<P, M>,
        as_twisty: impl AsTwisty<P, M>,
    ) {
        self.look_up(&mut ChildBatch(children, as_twisty, PhantomData));
    }

    #[inline(always)]
    fn look_up(&self, states: &mut impl Batch) {
        let Tables { lookups: Lookups { all: lookups, unchanged, kept, .. }, perimeter, .. } =
            &*self.0;
        if let Some(perimeter) = perimeter {
            states.visit(|memo, _, state| {
                memo.pending[0] = hash(state);
                perimeter.prefetch(memo.pending[0]);
            });
            states.sift(|memo, _| perimeter.distance(memo.pending[0]) as Cost);
        }
        for (number, lookup) in lookups.iter().enumerate() {
            if lookup.skipped_from.is_some() {
                states.retain(|memo| !lookup.is_skipped(&memo.distances));
            }
            if states.is_empty() {
                return;
            }
            let (table, place) = (lookup.table.reader(), Some(number).filter(|it| it < kept));
            let is_known = |mv: Option<Move>| {
                mv.zip(place).is_some_and(|(mv, it)| unchanged[mv.index()][it] != 0)
            };
            // A known distance is looked up in one place that stays in the cache, which spares three branches.
            states.visit(|memo, mv, state| {
                memo.pending = table.begin(if is_known(mv) { [0; 2] } else { lookup.keys(state) });
            });
            states.visit(|memo, _, _| memo.pending = table.find_slots(memo.pending));
            states.visit(|memo, _, _| memo.pending = table.find_row(memo.pending));
            states.visit(|memo, _, _| memo.pending = table.find_entry(memo.pending));
            states.sift(|memo, mv| {
                let read = table.read(memo.pending);
                let Some(own) = place.map(|it| &mut memo.distances[it]) else { return read.into() };
                *own = std::hint::select_unpredictable(is_known(mv), *own, read);
                (*own).into()
            });
            if lookup.has_joint_bound() {
                states.sift(|memo, _| lookup.joint_bound(&memo.distances).into());
            }
        }
    }
}

impl Heuristic<Twisty> for Databases {
    type Memo = Memo;

    fn estimate(&self, _: &Twisty, state: &State) -> (Cost, Memo) {
        let mut memo = Memo::default();
        (self.look_up_one(state, None, &mut memo), memo)
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        2
    }

    #[inline(always)]
    fn update_stage(
        &self,
        _: &Twisty,
        Stage { number, parent, memo }: Stage<Memo>,
        step: Step<Twisty>,
    ) -> Cost {
        match number {
            0 => self.inherit(parent, step.mv(), memo),
            _ => self.look_up_one(step.child(), Some(step.mv()), memo),
        }
    }

    #[inline(always)]
    fn finish_stages(&self, _: &Twisty, children: &mut impl Children<Twisty, Memo>) {
        self.look_up_all(children, ());
    }

    fn look_ahead<'a>(&'a self, puzzle: &'a Twisty) -> Option<Box<dyn LookAhead<Twisty> + 'a>> {
        let Tables { lookups, perimeter, dual_plan, .. } = &*self.0;
        // Where there is a perimeter, the patterns alone are too weak. Forbidden states would make moves depend on their order.
        if perimeter.is_some() || !puzzle.rules().forbidden.is_empty() {
            return None;
        }
        let plan = dual_plan.get_or_init(|| {
            DualPlan::new(puzzle, lookups, &|state| self.estimate(puzzle, state).0)
        });
        Some(Box::new(DualSearch::new(puzzle, &lookups.all, plan.as_ref()?)))
    }
}
