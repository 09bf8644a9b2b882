//! A* (Hart, Nilsson and Raphael, 1968) and its weighted form (Pohl, 1970).

use super::numbered::NumberedAStar;
use super::priority::{Priority, Weight};
use super::search::{BestFirst, Reopening};
use crate::engine::erased::Parts;
use crate::engine::first_answer::in_order::FirstAnswer;
use crate::engine::traits::{Engine, Steppable};
use crate::heuristic::Heuristic;
use crate::prune::Pruner;
use crate::search::{Driver, Frontier, Monitor, Problem, Report, Search, Solution, TieBreak};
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
}

impl<P: Puzzle> Engine<P> for AStar {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        self.start(problem).finish()
    }

    fn allows_free_moves(&self) -> bool {
        true
    }
}

impl<P: Puzzle> Steppable<P> for AStar {
    fn start<'a, H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<'a, P, H, R>,
    ) -> Search<'a, P::Move> {
        BestFirstDriver::start(problem, Priority::AStar)
    }
}

/// Weighted A*: trusts the heuristic more, and so finds a solution sooner that may cost more.
///
/// The solution costs at most `weight` times the least, and [says so](Solution::suboptimality).
#[derive(Clone, Copy, Debug)]
pub struct WeightedAStar(pub(crate) Weight);

impl WeightedAStar {
    /// The engine for this `weight`.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) unless `weight` is from 1 to 1,000,000.
    pub fn new(weight: f64) -> Result<Self> {
        Weight::new(weight).map(Self)
    }
}

/// Implements `Engine` and `Steppable` for a suboptimal best-first engine with this priority.
macro_rules! best_first_engine {
    ($engine:ty, |$settings:pat_param| $priority:expr) => {
        impl<P: $crate::Puzzle> $crate::Engine<P> for $engine {
            fn search<H: $crate::Heuristic<P>, R: $crate::Pruner<P>>(
                &self,
                problem: &$crate::Problem<P, H, R>,
            ) -> $crate::Result<$crate::search::Report<P::Move>> {
                $crate::engine::Steppable::start(self, problem).finish()
            }

            fn allows_free_moves(&self) -> bool {
                true
            }

            fn gives_first_answer(&self) -> bool {
                false
            }
        }

        impl<P: $crate::Puzzle> $crate::engine::Steppable<P> for $engine {
            fn start<'a, H: $crate::Heuristic<P>, R: $crate::Pruner<P>>(
                &self,
                problem: &$crate::Problem<'a, P, H, R>,
            ) -> $crate::search::Search<'a, P::Move> {
                let $settings = *self;
                $crate::engine::best_first::astar::BestFirstDriver::start(problem, $priority)
            }
        }
    };
}
pub(crate) use best_first_engine;

best_first_engine!(WeightedAStar, |Self(weight)| Priority::Weighted(weight));

/// Best-first search up to its first goal, and then for A* the pass for the first answer.
pub(crate) struct BestFirstDriver<'a, P: Puzzle> {
    search: BestFirst<'a, P>,
    /// Takes the search's place where it can, once that is decided.
    numbered: Option<NumberedAStar<P>>,
    is_decided: bool,
    tie_break: TieBreak,
    second_pass: Option<FirstAnswer<P>>,
}

impl<'a, P: Puzzle> BestFirstDriver<'a, P> {
    /// The search that proves an anytime engine's bound.
    pub(crate) fn proof(parts: Parts<'a, P>) -> Box<Self> {
        Box::new(Self::new(Parts { tie_break: TieBreak::Any, ..parts }, Priority::AStar))
    }

    pub(crate) fn new(parts: Parts<'a, P>, priority: Priority) -> Self {
        let Parts { heuristic, tie_break, .. } = parts;
        let reopening = match priority {
            Priority::Greedy => Reopening::Never,
            Priority::Xdp(_) | Priority::Xup(_) if heuristic.is_consistent() => Reopening::Never,
            _ => Reopening::AtOnce,
        };
        let search = BestFirst::new(parts, priority, reopening);
        Self {
            search,
            numbered: None,
            is_decided: !matches!(priority, Priority::AStar),
            tie_break,
            second_pass: None,
        }
    }

    pub(crate) fn start<H: Heuristic<P>, R>(
        problem: &Problem<'a, P, H, R>,
        priority: Priority,
    ) -> Search<'a, P::Move> {
        Search::new(problem, Self::new(Parts::of(problem), priority))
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
            // The puzzle is asked too, so that the compiler drops this way for one that has no numbers.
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
