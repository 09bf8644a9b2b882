//! Widening beams for good solutions, in turns with an optimal engine for the bound.

use super::search::Sweep;
use super::widths::Pace;
use crate::engine::best_first::astar::BestFirstDriver;
use crate::engine::erased::Parts;
use crate::engine::kernel;
use crate::engine::kernel::LayerKernel;
use crate::engine::traits::{Engine, Steppable};
use crate::heuristic::Heuristic;
use crate::prune::Pruner;
use crate::search::{
    Driver, Iteration, Monitor, Problem, Report, Search, Solution, Statistics, Tracer,
};
use crate::{Error, Puzzle, Reason, Result};

/// Each beam is this many times as wide as the last, unless time or memory is short.
const WIDENING: usize = 4;
/// After each beam the optimal engine gets as many nodes, up to this many...
const EVEN_TURN: u64 = 1 << 20;
/// ...or this share of them if that is more, and the search has a limit on time or nodes.
const PROOF_SHARE: u64 = 16;
/// A beam is planned to take at most this share of the memory that is free.
const MEMORY_SHARE: f64 = 0.93;

/// The best answer that the limits allow.
///
/// Ever wider [beam searches](crate::engine::Beam) look for cheaper solutions. Between them, an optimal engine
/// raises the lower bound, until it meets the best solution. Under a time limit, the last beam sets the
/// width of each layer so as to end just in time.
///
/// Given the time and memory, it ends with an optimal solution, or proves that there is none. The optimal engine
/// is [`AStar`](crate::engine::AStar) here. A catalog takes [`Ida`](crate::engine::Ida) for the puzzles that prefer it.
///
/// ```
/// use deepen::engine::Anytime;
/// use deepen::puzzles::tiles::{Goal, Manhattan, Tiles};
/// use deepen::{Engine, Problem};
///
/// let puzzle = Tiles::new(3, 3, Goal::BlankFirst)?;
/// let (board, manhattan) = (puzzle.board(&[8, 0, 6, 5, 4, 7, 2, 3, 1])?, Manhattan::new(&puzzle));
/// let report = Anytime::new().search(&Problem::new(&puzzle, board).with_heuristic(&manhattan))?;
/// assert_eq!(report.solution().unwrap().cost(), 31);
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Anytime;

impl Anytime {
    /// The engine.
    pub fn new() -> Self {
        Self
    }
}

impl<P: Puzzle> Engine<P> for Anytime {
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

impl<P: Puzzle> Steppable<P> for Anytime {
    fn start<'a, H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<'a, P, H, R>,
    ) -> Search<'a, P::Move> {
        let proof = BestFirstDriver::proof(Parts::of(problem));
        Search::new(
            problem,
            AnytimeDriver::new(kernel::layers_of(problem), proof, problem.tracer()),
        )
    }
}

pub(crate) struct AnytimeDriver<'a, M> {
    sweep: Sweep<'a, M>,
    /// `None` once it has filled the memory.
    proof: Option<Box<dyn Driver<M> + 'a>>,
    proof_bytes: usize,
    turn: Turn,
    last: LastBeam,
    /// The nodes and the time when this beam began, and the most states in any layer yet.
    began: Option<Statistics>,
    widest: usize,
    /// Present if this beam is to take all the time that is left.
    pace: Option<Pace>,
}

#[derive(Clone, Copy)]
enum Turn {
    Beam,
    /// Until so many nodes have been generated in all.
    Proof(u64),
}

#[derive(Clone, Copy, Default)]
struct LastBeam {
    width: usize,
    depth: usize,
    seconds_a_state: f64,
    /// The memory for each unit of width.
    bytes: f64,
}

impl<'a, M: Copy + Send + Sync> AnytimeDriver<'a, M> {
    pub(crate) fn new(
        kernel: Box<dyn LayerKernel<M> + 'a>,
        proof: Box<dyn Driver<M> + 'a>,
        tracer: Option<&'a dyn Tracer<M>>,
    ) -> Self {
        let (sweep, last) = (Sweep::widening(kernel, tracer), LastBeam::default());
        Self {
            sweep,
            proof: Some(proof),
            proof_bytes: 0,
            turn: Turn::Beam,
            last,
            began: None,
            widest: 1,
            pace: None,
        }
    }

    /// Runs a beam to its end, and says how long the optimal engine may then go on.
    fn beam(&mut self, monitor: &mut Monitor) -> Result<u64> {
        let began = *self.began.get_or_insert_with(|| monitor.statistics());
        let is_useful = loop {
            let states = self.sweep.states();
            self.widest = self.widest.max(states);
            match self.sweep.advance(monitor) {
                Ok(true) => {}
                Ok(false) => break self.sweep.was_full,
                Err(Error::Stopped(Reason::Memory)) => break false,
                Err(error) => return Err(error),
            }
            if let Some((pace, left)) = self.pace.as_mut().zip(monitor.time_left()) {
                pace.record(states, self.sweep.width, left);
                self.sweep.width = pace.width(self.sweep.depth() + 1);
            }
        };
        let now = monitor.statistics();
        let (seconds, states) = (
            now.time().saturating_sub(began.time()).as_secs_f64(),
            now.expanded() - began.expanded(),
        );
        self.last = LastBeam {
            width: self.widest,
            depth: self
                .sweep
                .best
                .as_ref()
                .map_or(self.sweep.depth(), |best| best.moves().len())
                .max(1),
            seconds_a_state: seconds / states.max(1) as f64,
            bytes: self.sweep.bytes() as f64 / self.widest as f64,
        };
        self.sweep.restart(self.widest, monitor);
        let (limits, nodes) = (monitor.limits(), now.generated() - began.generated());
        let share =
            if limits.time().is_some() || limits.nodes().is_some() { PROOF_SHARE } else { 1 };
        let turn = (nodes / share).max(nodes.min(EVEN_TURN));
        Ok(if is_useful { now.generated() + turn + 1 } else { u64::MAX })
    }

    /// Begins a wider beam, if one fits.
    #[expect(clippy::cast_sign_loss, reason = "sizes are not negative")]
    fn widen(&mut self, monitor: &mut Monitor) -> bool {
        let LastBeam { width: last, depth, seconds_a_state, bytes } = self.last;
        let most =
            ((MEMORY_SHARE * monitor.limits().memory().available() as f64 / bytes) as usize).max(1);
        // Rather one beam in all the time that is left, than two of which the first takes much of it.
        let enough = seconds_a_state * depth as f64 * (last * WIDENING.pow(3)) as f64;
        let left = monitor.time_left().filter(|left| left.as_secs_f64() < enough);
        self.pace = left.map(|left| Pace::new(depth, most, seconds_a_state, left));
        let width = self.pace.as_ref().map_or(most.min(last * WIDENING), |pace| pace.width(0));
        self.sweep.restart(width, monitor);
        self.began = None;
        self.pace.as_ref().map_or(width, Pace::peak) > last
    }

    /// Lets the optimal engine go on `until` so many nodes. Gives its result if it has one.
    #[expect(clippy::option_option, reason = "a driver's result is an option itself")]
    fn prove(&mut self, until: u64, monitor: &mut Monitor) -> Result<Option<Option<Solution<M>>>> {
        /// It is looked at this often, as its bound may have met the best solution.
        const SLICE: u64 = 1 << 18;
        while let Some(proof) = &mut self.proof
            && monitor.count().generated < until
            && monitor.lower_bound() < self.sweep.upper_bound()
        {
            let (held, slice) = (monitor.held(), until.min(monitor.count().generated + SLICE));
            let result = monitor.in_turn(slice, |monitor| proof.resume(monitor));
            self.proof_bytes = (self.proof_bytes + monitor.held()).saturating_sub(held);
            match result {
                Ok(None) => {}
                Err(Error::Stopped(Reason::Memory)) => {
                    self.proof = None;
                    monitor.release(self.proof_bytes);
                }
                ended => return ended,
            }
        }
        Ok(None)
    }
}

impl<M: Copy + Send + Sync> Driver<M> for AnytimeDriver<'_, M> {
    fn resume(&mut self, monitor: &mut Monitor) -> Result<Option<Solution<M>>> {
        loop {
            let until = match self.turn {
                Turn::Beam => {
                    self.beam(monitor).inspect(|_| monitor.begin_iteration(Iteration::Proof))?
                }
                Turn::Proof(until) => until,
            };
            self.turn = Turn::Proof(until);
            if let Some(optimal) = self.prove(until, monitor)? {
                return Ok(optimal.inspect(|solution| monitor.raise_lower_bound(solution.cost())));
            }
            if self.sweep.upper_bound() <= monitor.lower_bound() {
                return Ok(self.sweep.best.take());
            }
            if until < u64::MAX && self.widen(monitor) {
                self.turn = Turn::Beam;
            } else if self.proof.is_some() {
                self.turn = Turn::Proof(u64::MAX);
            } else {
                return Err(Reason::Memory.into());
            }
        }
    }

    fn best(&self) -> Option<Solution<M>> {
        self.sweep.best.clone()
    }

    fn is_anytime(&self) -> bool {
        true
    }
}
