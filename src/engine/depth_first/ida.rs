//! Iterative-deepening A* (Korf, 1985).

use super::iteration::Iterations;
use crate::engine::kernel;
use crate::engine::kernel::{Probe, TreeKernel};
use crate::engine::traits::{Engine, Steppable, without_free_moves};
use crate::heuristic::Heuristic;
use crate::prune::Pruner;
use crate::search::{Driver, Monitor, Problem, Report, Search, Solution, Tracer};
use crate::{Cost, Puzzle, Result, UNREACHABLE};

/// IDA*: depth-first searches under a rising cost bound, in memory linear in the depth.
///
/// The engine for spaces with few cycles and few distinct costs. It always gives the first answer,
/// on any number of [cores](crate::Limits::with_cores). It proves an instance unsolvable only if
/// every path ends; otherwise it runs until a limit.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Ida;

impl Ida {
    /// The engine.
    pub fn new() -> Self {
        Self
    }
}

impl<P: Puzzle> Engine<P> for Ida {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        self.start(problem).finish()
    }

    fn uses_pruner(&self) -> bool {
        true
    }
}

impl<P: Puzzle> Steppable<P> for Ida {
    fn start<'a, H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<'a, P, H, R>,
    ) -> Search<'a, P::Move> {
        without_free_moves(
            "ida",
            problem,
            IdaDriver::new(kernel::tree_of(problem), problem.tracer()),
        )
    }
}

pub(crate) struct IdaDriver<'a, M: Copy> {
    tree: Iterations<'a, M>,
    bound: Cost,
}

impl<'a, M: Copy + Ord + Send + Sync> IdaDriver<'a, M> {
    pub(crate) fn new(
        kernel: Box<dyn TreeKernel<'a, M> + 'a>,
        tracer: Option<&'a dyn Tracer<M>>,
    ) -> Self {
        Self { tree: Iterations::new(kernel, tracer), bound: 0 }
    }
}

impl<M: Copy + Ord + Send + Sync> Driver<M> for IdaDriver<'_, M> {
    fn resume(&mut self, monitor: &mut Monitor) -> Result<Option<Solution<M>>> {
        self.bound = self.bound.max(self.tree.root_f());
        while self.bound < UNREACHABLE {
            monitor.raise_lower_bound(self.bound);
            match self.tree.search(self.bound, monitor)? {
                Probe::Found(solution) => return Ok(Some(solution)),
                Probe::Exhausted { next_bound } => self.bound = next_bound,
            }
        }
        Ok(None)
    }

    fn best(&self) -> Option<Solution<M>> {
        self.tree.best()
    }
}
