//! BAE* (Sadhukhan, 2013), with the priority and the stopping rule of Siag's `BAE.h` for HOG2.

use super::front_to_end::{BACKWARD, Entry, FORWARD, IsCurrent, MeetingDriver, Node, Order};
use crate::engine::traits::{Engine, Steppable};
use crate::heuristic::Heuristic;
use crate::prune::Pruner;
use crate::puzzle::Reversible;
use crate::search::{Monitor, Problem, Report, Search};
use crate::store::OpenList;
use crate::{Cost, Reason, Result, UNREACHABLE};

/// BAE*: a search from each end, which adds to `f` how far the other side's estimate has fallen short.
///
/// It often expands several times fewer states than [`AStar`](crate::engine::AStar), but stores those that it
/// generates too. It needs a heuristic that [works between any states](Heuristic::estimates_from), and at
/// most 100,000 goals. It is optimal, and proves instances unsolvable.
///
/// ```
/// use deepen::engine::Bae;
/// use deepen::puzzles::tiles::{Goal, Manhattan, Tiles};
/// use deepen::{Engine, Problem};
///
/// let puzzle = Tiles::new(3, 3, Goal::BlankFirst)?;
/// let (board, manhattan) = (puzzle.board(&[8, 0, 6, 5, 4, 7, 2, 3, 1])?, Manhattan::new(&puzzle));
/// let report = Bae::new().search(&Problem::new(&puzzle, board).with_heuristic(&manhattan))?;
/// assert_eq!(report.solution().unwrap().cost(), 31);
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Bae;

impl Bae {
    /// The engine.
    pub fn new() -> Self {
        Self
    }
}

impl<P: Reversible> Engine<P> for Bae {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        self.start(problem).finish()
    }
}

impl<P: Reversible> Steppable<P> for Bae {
    fn start<'a, H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<'a, P, H, R>,
    ) -> Search<'a, P::Move> {
        MeetingDriver::<P, BaeOrder>::start(problem)
    }
}

/// A solution that is yet unseen has an open node on each side, and costs at least the mean of their `b`.
#[derive(Default)]
pub(crate) struct BaeOrder {
    open: [OpenList<Entry>; 2],
    least_b: [Cost; 2],
    /// The side whose nodes of least `b` are being expanded. The bound rises only once they all are, so
    /// the sides do not alternate.
    side: usize,
}

impl Order for BaeOrder {
    const NAME: &str = "bae";

    #[inline(always)]
    fn lower_bound_through(&self, side: usize, node: Node) -> Cost {
        node.b().saturating_add(self.least_b[1 - side]).div_ceil(2)
    }

    #[inline(always)]
    fn push(
        &mut self,
        side: usize,
        entry: Entry,
        node: Node,
        monitor: &mut Monitor,
    ) -> Result<(), Reason> {
        self.open[side].push(node.b(), node.h, entry, monitor)
    }

    #[inline(always)]
    fn prepare(&mut self, _: IsCurrent, monitor: &mut Monitor) -> Result<Cost, Reason> {
        let before = self.least_b[self.side];
        self.least_b =
            self.open.each_mut().map(|open| open.peek(monitor).map_or(UNREACHABLE, |(b, _)| b));
        if self.least_b[self.side] != before {
            let is_forward = self.open[FORWARD].len() <= self.open[BACKWARD].len();
            self.side = if is_forward { FORWARD } else { BACKWARD };
        }
        let [forward, backward] = self.least_b;
        Ok(if forward.max(backward) == UNREACHABLE {
            UNREACHABLE
        } else {
            forward.saturating_add(backward).div_ceil(2)
        })
    }

    #[inline(always)]
    fn pop(&mut self, monitor: &mut Monitor) -> Option<(usize, Entry)> {
        Some((self.side, self.open[self.side].pop(monitor)?.1))
    }

    #[inline(always)]
    fn upcoming(&self, later: usize) -> Option<Entry> {
        self.open[self.side].upcoming(later).copied()
    }

    fn close(&mut self, monitor: &mut Monitor) -> Cost {
        let least_b = self.open[BACKWARD].peek(monitor).map_or(UNREACHABLE, |(b, _)| b);
        self.open.iter_mut().for_each(|open| open.clear(monitor));
        least_b
    }
}
