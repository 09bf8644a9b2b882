//! A* (Hart, Nilsson and Raphael, 1968) and its weighted form (Pohl, 1970).

use super::numbered::NumberedAStar;
use super::priority::{Priority, Weight};
use super::search::{BestFirst, Reopening};
use crate::engine::descriptor::Descriptor;
use crate::engine::erased::{AnyDriver, ErasedProblem, KernelSource};
use crate::engine::first_answer::in_order::FirstAnswer;
use crate::search::{Driver, Frontier, Monitor, Solution, TieBreak};
use crate::{Puzzle, Result};

/// A*: best-first search that stores every state it expands.
///
/// The engine for spaces with many cycles or uneven costs, as long as they fit in memory. It
/// reopens states, so the heuristic need not be consistent, and it proves instances unsolvable.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AStar;

impl AStar {
    /// The engine.
    pub fn new() -> Self {
        Self
    }

    pub(crate) const DESCRIPTOR: Descriptor = Descriptor {
        about: "A*: stores states; for many cycles or uneven costs",
        allows_free_moves: true,
        stores_states: true,
        ..Descriptor::DEFAULT
    };

    pub(crate) fn driver<'a, P: Puzzle + 'a>(
        self,
        problem: &impl KernelSource<'a, P>,
    ) -> AnyDriver<'a, P> {
        BestFirstDriver::boxed(problem.erased(), Priority::AStar)
    }
}

/// Weighted A*: trusts the heuristic more, and so finds a solution sooner that may cost more.
///
/// The solution costs at most `weight` times the least, and [says so](Solution::suboptimality).
#[derive(Clone, Copy, Debug)]
pub struct WeightedAStar(Weight);

impl WeightedAStar {
    /// The engine for this `weight`.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) unless `weight` is from 1 to 1,000,000.
    pub fn new(weight: f64) -> Result<Self> {
        Weight::new(weight).map(Self)
    }

    pub(crate) const DESCRIPTOR: Descriptor = Descriptor {
        about: "weighted A*: faster, and within WEIGHT times the optimum",
        gives_first_answer: false,
        allows_free_moves: true,
        ..Descriptor::DEFAULT
    };

    pub(crate) fn driver<'a, P: Puzzle + 'a>(
        self,
        problem: &impl KernelSource<'a, P>,
    ) -> AnyDriver<'a, P> {
        BestFirstDriver::boxed(problem.erased(), Priority::Weighted(self.0))
    }
}

/// Best-first search up to its first goal, and then for A* the pass for the first answer.
pub(crate) struct BestFirstDriver<'a, P: Puzzle> {
    search: BestFirst<'a, P>,
    /// Replaces `search` for a puzzle that numbers its states. The first step decides that.
    numbered: Option<NumberedAStar<P>>,
    is_decided: bool,
    tie_break: TieBreak,
    second_pass: Option<FirstAnswer<P>>,
}

impl<'a, P: Puzzle> BestFirstDriver<'a, P> {
    /// The search that proves an anytime engine's bound.
    pub(crate) fn proof(problem: ErasedProblem<'a, P>) -> AnyDriver<'a, P> {
        Self::boxed(ErasedProblem { tie_break: TieBreak::Any, ..problem }, Priority::AStar)
    }

    #[inline(never)]
    pub(crate) fn boxed(problem: ErasedProblem<'a, P>, priority: Priority) -> AnyDriver<'a, P> {
        let ErasedProblem { heuristic, tie_break, .. } = problem;
        let reopening = match priority {
            Priority::Greedy => Reopening::Never,
            Priority::Xdp(_) | Priority::Xup(_) if heuristic.is_consistent() => Reopening::Never,
            _ => Reopening::AtOnce,
        };
        let search = BestFirst::new(problem, priority, reopening);
        Box::new(Self {
            search,
            numbered: None,
            is_decided: !matches!(priority, Priority::AStar),
            tie_break,
            second_pass: None,
        })
    }
}

impl<P: Puzzle> Driver<P::Move> for BestFirstDriver<'_, P> {
    fn resume(&mut self, monitor: &mut Monitor) -> Result<Option<Solution<P::Move>>> {
        let search = &mut self.search;
        let second_pass = if let Some(begun) = &mut self.second_pass {
            begun
        } else {
            if !std::mem::replace(&mut self.is_decided, true) {
                self.numbered =
                    NumberedAStar::new(search.puzzle, &search.start, search.heuristic, monitor)?;
                if let (Some(tracer), Some(_)) = (search.tracer, &self.numbered) {
                    tracer.start(Frontier::Cheapest);
                }
            }
            // The puzzle is asked too, so that the compiler drops this branch if it has no numbers.
            let numbers = search.puzzle.state_numbers();
            let solution = match numbers.and(self.numbered.as_mut()) {
                Some(numbered) => {
                    numbered.solve(search.puzzle, search.heuristic, search.tracer, monitor)?
                }
                None => search.find_goal(monitor)?.map(|goal| search.solution(goal)),
            };
            let Some(solution) = solution else { return Ok(None) };
            // A state on the path may have been reopened since its depth was passed on.
            monitor.descend(solution.moves().len())?;
            if let Some(factor) = search.priority.suboptimality() {
                return Ok(Some(solution.with_suboptimality(factor)));
            }
            if self.tie_break == TieBreak::Any {
                return Ok(Some(solution));
            }
            search.keep_only_costs(monitor);
            let pass =
                self.second_pass.insert(FirstAnswer::new(search.start.clone(), solution, monitor));
            if let Some(numbered) = numbers.and_then(|_| self.numbered.take()) {
                numbered.close(search.puzzle, &mut search.closed, monitor)?;
            }
            pass
        };
        Ok(Some(second_pass.resume(
            search.puzzle,
            search.heuristic,
            &mut search.closed,
            monitor,
        )?))
    }

    fn best(&self) -> Option<Solution<P::Move>> {
        self.second_pass.as_ref().map(FirstAnswer::best)
    }
}
