//! Complete anytime beam search (Zhang, 1998), with the doubling widths of the `rpid` crate.

use super::search::Sweep;
use crate::engine::best_first::astar::BestFirstDriver;
use crate::engine::erased::Parts;
use crate::engine::kernel;
use crate::engine::kernel::LayerKernel;
use crate::engine::traits::{Engine, Steppable};
use crate::heuristic::Heuristic;
use crate::prune::Pruner;
use crate::search::{Driver, Iteration, Monitor, Problem, Report, Search, Solution, Tracer};
use crate::{Puzzle, Result};

/// CABS: [beam searches](crate::engine::Beam) of width 1, 2, 4 and so on, each for a cheaper solution than the last.
///
/// Given the time and memory, it ends with an optimal solution, or proves that there is none. At a limit it
/// gives its best. Until the end, its lower bound is the estimate for the start.
///
/// ```
/// use deepen::engine::Cabs;
/// use deepen::puzzles::tiles::{Goal, Manhattan, Tiles};
/// use deepen::{Engine, Problem};
///
/// let puzzle = Tiles::new(3, 3, Goal::BlankFirst)?;
/// let (board, manhattan) = (puzzle.board(&[8, 0, 6, 5, 4, 7, 2, 3, 1])?, Manhattan::new(&puzzle));
/// let report = Cabs::new().search(&Problem::new(&puzzle, board).with_heuristic(&manhattan))?;
/// assert_eq!(report.solution().unwrap().cost(), 31);
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Cabs;

impl Cabs {
    /// The engine.
    pub fn new() -> Self {
        Self
    }
}

impl<P: Puzzle> Engine<P> for Cabs {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        self.start(problem).finish()
    }

    fn allows_free_moves(&self) -> bool {
        true
    }

    fn gives_first_answer(&self) -> bool {
        false
    }
}

impl<P: Puzzle> Steppable<P> for Cabs {
    fn start<'a, H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<'a, P, H, R>,
    ) -> Search<'a, P::Move> {
        let proof = BestFirstDriver::proof(Parts::of(problem));
        Search::new(problem, CabsDriver::new(kernel::layers_of(problem), proof, problem.tracer()))
    }
}

pub(crate) struct CabsDriver<'a, M> {
    sweep: Sweep<'a, M>,
    /// A beam knows states by their hashes, which proves nothing. So once one has had room for every
    /// state, A* goes over them.
    proof: Box<dyn Driver<M> + 'a>,
    is_proving: bool,
}

impl<'a, M: Copy + Send + Sync> CabsDriver<'a, M> {
    pub(crate) fn new(
        kernel: Box<dyn LayerKernel<M> + 'a>,
        proof: Box<dyn Driver<M> + 'a>,
        tracer: Option<&'a dyn Tracer<M>>,
    ) -> Self {
        Self { sweep: Sweep::widening(kernel, tracer), proof, is_proving: false }
    }
}

impl<M: Copy + Send + Sync> Driver<M> for CabsDriver<'_, M> {
    fn resume(&mut self, monitor: &mut Monitor) -> Result<Option<Solution<M>>> {
        let sweep = &mut self.sweep;
        while !self.is_proving {
            while sweep.advance(monitor)? {}
            if sweep.upper_bound() <= monitor.lower_bound() {
                return Ok(sweep.best.take());
            }
            self.is_proving = !sweep.was_full;
            if self.is_proving {
                monitor.begin_iteration(Iteration::Proof);
            }
            sweep.restart(2 * sweep.width, monitor);
        }
        let optimal = self.proof.resume(monitor)?;
        Ok(optimal.inspect(|solution| monitor.raise_lower_bound(solution.cost())))
    }

    fn best(&self) -> Option<Solution<M>> {
        self.sweep.best.clone()
    }

    fn is_anytime(&self) -> bool {
        true
    }
}
