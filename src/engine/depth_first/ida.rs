//! Iterative-deepening A* (Korf, 1985).

use super::iteration::Iterations;
use crate::engine::descriptor::Descriptor;
use crate::engine::erased::{AnyDriver, KernelSource};
use crate::engine::kernel::{Probe, TreeKernel};
use crate::search::{Driver, Monitor, Solution, Tracer};
use crate::{Cost, Puzzle, Result, UNREACHABLE};

/// IDA*: depth-first searches under a rising cost bound, in memory linear in the depth.
///
/// The engine for spaces with few cycles and few distinct costs. It gives the first answer,
/// on any number of [cores](crate::Limits::with_cores). It proves an instance unsolvable only if
/// every path ends; otherwise it runs until a limit.
///
/// With [`TieBreak::Any`](crate::TieBreak::Any) and a heuristic that [looks ahead](crate::heuristic::LookAhead),
/// a large search begins each iteration with the subtrees that were largest in the one before. That
/// usually meets a solution sooner, but it may be another of the cheapest.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Ida;

impl Ida {
    /// The engine.
    pub fn new() -> Self {
        Self
    }

    pub(crate) const DESCRIPTOR: Descriptor = Descriptor {
        about: "iterative-deepening A*: little memory, all cores; for few cycles",
        uses_pruner: true,
        ..Descriptor::DEFAULT
    };

    pub(crate) fn driver<'a, P: Puzzle + 'a>(
        self,
        problem: &impl KernelSource<'a, P>,
    ) -> AnyDriver<'a, P> {
        Box::new(IdaDriver::new(problem.tree(), problem.move_tracer()))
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
            monitor.check_cost()?;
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
