//! Breadth-first search.

use std::ops::Range;

use crate::engine::descriptor::Descriptor;
use crate::engine::erased::{AnyDriver, ErasedProblem, KernelSource};
use crate::search::{Driver, Frontier, Monitor, Solution, StateTracer, is_check_due};
use crate::store::{Id, StateStore};
use crate::{Cost, Error, Puzzle, Reason, Result, UNREACHABLE};

/// Children are inserted this many at a time, so that their hash probes overlap.
const BATCH: usize = 64;

/// Breadth-first search: blind, and only for moves that all cost the same.
///
/// Layers are kept in move order, so it always gives the first answer. It proves instances
/// unsolvable. A move of another cost is an error, as the answer might not be optimal.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Bfs;

impl Bfs {
    /// The engine.
    pub fn new() -> Self {
        Self
    }

    pub(crate) const DESCRIPTOR: Descriptor = Descriptor {
        about: "breadth-first search: blind; for moves of equal cost",
        uses_heuristic: false,
        stores_states: true,
        ..Descriptor::DEFAULT
    };

    pub(crate) fn driver<'a, P: Puzzle + 'a>(
        self,
        problem: &impl KernelSource<'a, P>,
    ) -> AnyDriver<'a, P> {
        let ErasedProblem { puzzle, start, tracer, .. } = problem.erased();
        Box::new(BfsDriver::new(puzzle, start, tracer))
    }
}

pub(crate) struct BfsDriver<'a, P: Puzzle> {
    puzzle: &'a P,
    /// Until it is stored.
    start: Option<P::State>,
    /// What every move must cost.
    unit: Cost,
    /// Ids are given in order of insertion, so this is the queue too.
    states: StateStore<'a, P>,
    parents: Vec<Id>,
    /// What is left to expand of the current layer, and the depth of its children.
    layer: Range<Id>,
    depth: usize,
    /// Whether one of those children is known to be a goal, so that none need be stored.
    is_last_layer: bool,
    /// Children whose slots are loading, each with its parent.
    batch: Vec<(P::State, Id)>,
    tracer: Option<&'a dyn StateTracer<P>>,
}

impl<P: Puzzle> Driver<P::Move> for BfsDriver<'_, P> {
    fn resume(&mut self, monitor: &mut Monitor) -> Result<Option<Solution<P::Move>>> {
        if let Some(start) = self.start.take() {
            if let Some(tracer) = self.tracer {
                tracer.start(Frontier::Queue);
            }
            if self.puzzle.is_goal(&start) {
                return Ok(Some(Solution::new(Vec::new(), 0)));
            }
            let Some(first) = self.puzzle.moves(&start).into_iter().next() else { return Ok(None) };
            self.unit = self.puzzle.cost(&start, first);
            self.batch.push((start, 0));
        }
        while !self.layer.is_empty() || self.next_layer(monitor)? {
            monitor.expand()?;
            if let Some(mv) = self.expand(self.layer.start, monitor)? {
                return self.solution(mv, monitor).map(Some);
            }
            self.layer.start += 1;
            if self.batch.len() >= BATCH {
                self.store_batch(monitor)?;
            }
        }
        Ok(None)
    }
}

impl<'a, P: Puzzle> BfsDriver<'a, P> {
    pub(crate) fn new(
        puzzle: &'a P,
        start: P::State,
        tracer: Option<&'a dyn StateTracer<P>>,
    ) -> Self {
        Self {
            puzzle,
            start: Some(start),
            unit: 1,
            states: StateStore::new(puzzle),
            parents: Vec::new(),
            layer: 0..0,
            depth: 0,
            is_last_layer: false,
            batch: Vec::new(),
            tracer,
        }
    }

    /// Generates the children of a state, up to the move that reaches a goal if one does.
    #[inline(always)]
    fn expand(&mut self, id: Id, monitor: &mut Monitor) -> Result<Option<P::Move>> {
        let state = &self.states[id];
        if let Some(tracer) = self.tracer {
            tracer.expand(
                state,
                self.unit.saturating_mul(self.depth as Cost - 1),
                None,
                UNREACHABLE,
            );
        }
        let puzzle = self.puzzle;
        let mut moves = puzzle.moves(state).into_iter().enumerate();
        for (done, mv) in &mut moves {
            if is_check_due::<P::Move>(done) {
                drop(moves);
                return self.expand_rest(id, done, monitor);
            }
            self.require_unit(state, mv)?;
            let child = self.puzzle.apply(state, mv);
            monitor.generate(1);
            if self.puzzle.is_goal(&child) {
                return Ok(Some(mv));
            }
            if !self.is_last_layer {
                self.states.prefetch(&child);
                self.batch.push((child, id));
            }
        }
        Ok(None)
    }

    /// Goes on with a state of very many moves, of which some are `done`, and keeps to the limits meanwhile.
    #[cold]
    fn expand_rest(
        &mut self,
        id: Id,
        done: usize,
        monitor: &mut Monitor,
    ) -> Result<Option<P::Move>> {
        let (puzzle, state) = (self.puzzle, self.states[id].clone());
        for (done, mv) in puzzle.moves(&state).into_iter().enumerate().skip(done) {
            if is_check_due::<P::Move>(done) {
                monitor.check_within_expansion(0)?;
                self.store_batch(monitor)?;
            }
            self.require_unit(&state, mv)?;
            let child = puzzle.apply(&state, mv);
            monitor.generate(1);
            if puzzle.is_goal(&child) {
                return Ok(Some(mv));
            }
            if !self.is_last_layer {
                self.batch.push((child, id));
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn store_batch(&mut self, monitor: &mut Monitor) -> Result<(), Reason> {
        for (child, parent) in self.batch.drain(..) {
            if self.states.insert(child, monitor)?.1 {
                monitor.push(&mut self.parents, parent)?;
            }
        }
        Ok(())
    }

    /// Moves on to the children of the last layer, and says whether there are any.
    #[inline(never)]
    fn next_layer(&mut self, monitor: &mut Monitor) -> Result<bool, Reason> {
        self.store_batch(monitor)?;
        self.layer.end = self.states.len() as Id;
        if self.layer.is_empty() {
            return Ok(false);
        }
        // The last move has yet to be seen, and might turn out to cost less than the others.
        monitor.raise_lower_bound(self.unit.saturating_mul(self.depth as Cost).saturating_add(1));
        self.depth += 1;
        monitor.descend(self.depth)?;
        // While layers keep doubling, the last one's children are most of all the states. Looking
        // for the goal first costs less than storing them, though each child is then made twice.
        self.is_last_layer =
            self.layer.len() > self.states.len() / 2 && self.leads_to_goal(monitor)?;
        Ok(true)
    }

    fn leads_to_goal(&self, monitor: &mut Monitor) -> Result<bool, Reason> {
        let puzzle = self.puzzle;
        for state in self.layer.clone().map(|id| &self.states[id]) {
            monitor.tick_uncounted(1)?;
            for (done, mv) in puzzle.moves(state).into_iter().enumerate() {
                // This only saves time, and a node limit would not count it.
                if is_check_due::<P::Move>(done) {
                    return Ok(false);
                }
                if puzzle.is_goal(&puzzle.apply(state, mv)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn require_unit(&self, state: &P::State, mv: P::Move) -> Result<()> {
        match self.puzzle.cost(state, mv) {
            cost if cost == self.unit => Ok(()),
            cost => Err(uneven_costs(self.unit, cost)),
        }
    }

    /// The path through the state being expanded, which `last` leads from to a goal.
    #[cold]
    fn solution(&self, last: P::Move, monitor: &mut Monitor) -> Result<Solution<P::Move>> {
        let puzzle = self.puzzle;
        // Unless no move can be cheaper, the rest of the layer might hold one.
        for state in self.layer.clone().take_while(|_| self.unit > 1).map(|id| &self.states[id]) {
            for (done, mv) in puzzle.moves(state).into_iter().enumerate() {
                if is_check_due::<P::Move>(done) {
                    monitor.check_within_expansion(done)?;
                }
                self.require_unit(state, mv)?;
            }
        }
        // Moves are not stored: each is the first that leads from a parent to its child.
        let (mut moves, mut id) = (vec![last], self.layer.start);
        while id != 0 {
            let (parent, child) = (&self.states[self.parents[id as usize]], &self.states[id]);
            let mut legal = puzzle.moves(parent).into_iter();
            moves.extend(legal.find(|&mv| puzzle.apply(parent, mv) == *child));
            id = self.parents[id as usize];
        }
        moves.reverse();
        Ok(Solution::new(moves, self.unit.saturating_mul(self.depth as Cost)))
    }
}

#[cold]
pub(crate) fn uneven_costs(one: Cost, other: Cost) -> Error {
    Error::Unsupported(format!(
        "bfs needs moves of equal cost, but found costs {one} and {other}; use astar instead"
    ))
}
