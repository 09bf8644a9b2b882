//! Budgeted tree search (Helmert, Lattimore, Lelis, Orseau and Sturtevant, 2019).

use super::iteration::Iterations;
use crate::engine::descriptor::Descriptor;
use crate::engine::erased::{AnyDriver, KernelSource};
use crate::engine::kernel::{Probe, TreeKernel};
use crate::search::{Driver, Monitor, Solution, Tracer};
use crate::{Cost, Puzzle, Reason, Result, UNREACHABLE};

/// Each stage looks for a bound that expands between these multiples of the last stage's nodes.
const LEAST_GROWTH: u64 = 2;
const MOST_GROWTH: u64 = 8;

/// Budgeted tree search: IDA* that raises its bound fast enough whatever the moves cost.
///
/// With many distinct costs, an iteration of [`Ida`](crate::engine::Ida) may reach just one more node than
/// the last. When that happens this engine tries higher bounds, each under a budget of nodes, until
/// the work has doubled. While iterations double by themselves it is IDA*, node for node. It gives
/// the first answer whenever IDA* does, in memory linear in the depth.
///
/// ```
/// use deepen::engine::Bts;
/// use deepen::puzzles::pancake::Pancake;
/// use deepen::{Engine, Problem};
///
/// let puzzle = Pancake::new(3)?;
/// let report = Bts::new().search(&Problem::new(&puzzle, puzzle.stack(&[1, 3, 2])?))?;
/// assert_eq!(report.solution().unwrap().moves(), [2, 3, 2]);
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Bts;

impl Bts {
    /// The engine.
    pub fn new() -> Self {
        Self
    }

    pub(crate) const DESCRIPTOR: Descriptor = Descriptor {
        about: "budgeted tree search: little memory; for few cycles and uneven costs",
        uses_pruner: true,
        ..Descriptor::DEFAULT
    };

    pub(crate) fn driver<'a, P: Puzzle + 'a>(
        self,
        problem: &impl KernelSource<'a, P>,
    ) -> AnyDriver<'a, P> {
        Box::new(BtsDriver::new(problem.tree(), problem.move_tracer()))
    }
}

struct BtsDriver<'a, M: Copy> {
    tree: Iterations<'a, M>,
    lower_bound: Cost,
    /// The solution found under some bound. It is the answer once it is proved cheapest.
    best: Option<Solution<M>>,
    /// The expansions of the last stage, and the bound with which this one began.
    last_stage: u64,
    stage_bound: Cost,
    /// By how much the next guess exceeds the lower bound, while none has been too high.
    step: Cost,
    /// Present once this stage's plain iteration has grown too little.
    guessing: Option<Guessing>,
    /// The monitor's expansions when the current probe began, kept across a pause.
    probe_began: Option<u64>,
}

/// The search for a bound: by doubling the step until a bound is too high, and then by bisection.
#[derive(Clone, Copy)]
struct Guessing {
    too_high: Cost,
    /// Whether the next guess is just below the best solution, to prove that optimal.
    is_proving: bool,
}

impl<M: Copy + Ord + Send + Sync> Driver<M> for BtsDriver<'_, M> {
    fn resume(&mut self, monitor: &mut Monitor) -> Result<Option<Solution<M>>> {
        self.lower_bound = self.lower_bound.max(self.tree.root_f());
        while self.lower_bound < self.upper_bound() {
            monitor.raise_lower_bound(self.lower_bound);
            monitor.check_cost()?;
            let began = *self.probe_began.get_or_insert(monitor.count().expanded);
            match self.guessing {
                None => self.iterate(began, monitor)?,
                Some(guessing) => self.guess(guessing, began, monitor)?,
            }
            self.probe_began = None;
        }
        Ok(self.best.take())
    }

    fn best(&self) -> Option<Solution<M>> {
        self.tree.best().or_else(|| self.best.clone())
    }
}

impl<'a, M: Copy + Ord + Send + Sync> BtsDriver<'a, M> {
    pub(crate) fn new(
        kernel: Box<dyn TreeKernel<'a, M> + 'a>,
        tracer: Option<&'a dyn Tracer<M>>,
    ) -> Self {
        Self {
            tree: Iterations::new(kernel, tracer),
            lower_bound: 0,
            best: None,
            last_stage: 0,
            stage_bound: 0,
            step: 1,
            guessing: None,
            probe_began: None,
        }
    }

    fn upper_bound(&self) -> Cost {
        self.best.as_ref().map_or(UNREACHABLE, Solution::cost)
    }

    fn enough(&self) -> u64 {
        self.last_stage.saturating_mul(LEAST_GROWTH)
    }

    /// Begins a stage with an iteration of IDA*.
    fn iterate(&mut self, began: u64, monitor: &mut Monitor) -> Result<(), Reason> {
        self.stage_bound = self.lower_bound;
        match self.tree.search(self.lower_bound, monitor)? {
            Probe::Found(solution) => self.best = Some(solution),
            Probe::Exhausted { next_bound } => self.lower_bound = next_bound,
        }
        match monitor.count().expanded - began {
            expanded if expanded >= self.enough() => self.end_stage(expanded),
            _ => self.guessing = Some(Guessing { too_high: self.upper_bound(), is_proving: false }),
        }
        Ok(())
    }

    /// Tries one higher bound, under the stage's budget of expansions.
    fn guess(&mut self, last: Guessing, began: u64, monitor: &mut Monitor) -> Result<(), Reason> {
        let room = last.too_high - 1 - self.lower_bound;
        let rise = match last.too_high {
            _ if last.is_proving => room,
            UNREACHABLE => self.step.min(room),
            _ => room / 2,
        };
        let bound = (self.lower_bound + rise).min(monitor.limits().upper_bound() - 1);
        let budget = self.last_stage.saturating_mul(MOST_GROWTH);
        let is_over_budget = |monitor: &Monitor| monitor.count().expanded - began >= budget;
        let mut next = Guessing { is_proving: false, ..last };
        match self.tree.search_until(bound, monitor, &is_over_budget) {
            Ok(Some(Probe::Exhausted { next_bound })) => {
                self.lower_bound = next_bound;
                let expanded = monitor.count().expanded - began;
                if expanded >= self.enough() && self.best.is_none() {
                    self.end_stage(expanded);
                    return Ok(());
                }
            }
            // The paper goes on by branch and bound. One search just below this cost mostly
            // does as well, and bisecting between such tries keeps the paper's worst case.
            Ok(Some(Probe::Found(solution))) => {
                monitor.found_solution(solution.cost());
                next = Guessing { too_high: solution.cost(), is_proving: !last.is_proving };
                self.best = Some(solution);
            }
            // A guessed bound may lead deeper than the answer lies.
            Ok(None) | Err(Reason::Depth) => next.too_high = bound,
            Err(reason) => return Err(reason),
        }
        (self.guessing, self.step) = (Some(next), self.step.saturating_mul(2));
        if self.lower_bound >= next.too_high {
            self.end_stage(self.enough());
        }
        Ok(())
    }

    fn end_stage(&mut self, expanded: u64) {
        // The paper starts each stage's guesses with a step of 1. The last rise is a better guess.
        self.step = ((self.lower_bound - self.stage_bound) / 4).max(1);
        (self.last_stage, self.guessing) = (expanded, None);
    }
}
