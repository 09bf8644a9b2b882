//! Complete anytime beam search (Zhang, 1998), with the doubling widths of the `rpid` crate.

use super::search::BeamSearch;
use crate::engine::best_first::astar::BestFirstDriver;
use crate::engine::descriptor::Descriptor;
use crate::engine::erased::{AnyDriver, KernelSource};
use crate::engine::kernel::LayerKernel;
use crate::search::{Driver, Iteration, Monitor, Solution, Tracer};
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

    pub(crate) const DESCRIPTOR: Descriptor = Descriptor {
        about: "complete anytime beam search: ever better solutions, by ever wider beams",
        uses_guide: true,
        gives_first_answer: false,
        allows_free_moves: true,
        is_anytime: true,
        ..Descriptor::DEFAULT
    };

    pub(crate) fn driver<'a, P: Puzzle + 'a>(
        self,
        problem: &impl KernelSource<'a, P>,
    ) -> AnyDriver<'a, P> {
        let proof = BestFirstDriver::proof(problem.erased());
        Box::new(CabsDriver::new(problem.layers(), proof, problem.move_tracer()))
    }
}

struct CabsDriver<'a, M> {
    search: BeamSearch<'a, M>,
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
        Self { search: BeamSearch::widening(kernel, tracer), proof, is_proving: false }
    }
}

impl<M: Copy + Send + Sync> Driver<M> for CabsDriver<'_, M> {
    fn resume(&mut self, monitor: &mut Monitor) -> Result<Option<Solution<M>>> {
        let search = &mut self.search;
        while !self.is_proving {
            while search.advance(monitor)? {}
            if search.upper_bound() <= monitor.lower_bound() {
                return Ok(search.best.take());
            }
            self.is_proving = !search.was_full;
            if self.is_proving {
                monitor.begin_iteration(Iteration::Proof);
            }
            search.restart(2 * search.width, monitor);
        }
        let optimal = self.proof.resume(monitor)?;
        Ok(optimal.inspect(|solution| monitor.raise_lower_bound(solution.cost())))
    }

    fn best(&self) -> Option<Solution<M>> {
        self.search.best.clone()
    }

    fn is_anytime(&self) -> bool {
        true
    }
}
