//! What the drivers that store states are made from.

use super::kernel::Estimator;
use crate::Puzzle;
use crate::heuristic::Heuristic;
use crate::search::{Problem, StateTracer, TieBreak};

/// A problem whose heuristic's type is erased.
pub(crate) struct Parts<'a, P: Puzzle> {
    pub puzzle: &'a P,
    pub start: P::State,
    pub heuristic: &'a dyn Estimator<P>,
    pub tie_break: TieBreak,
    pub tracer: Option<&'a dyn StateTracer<P>>,
}

impl<'a, P: Puzzle> Parts<'a, P> {
    pub(super) fn of<H: Heuristic<P>, R>(problem: &Problem<'a, P, H, R>) -> Self {
        Self {
            puzzle: problem.puzzle(),
            start: problem.start().clone(),
            heuristic: problem.heuristic(),
            tie_break: problem.tie_break(),
            tracer: problem.state_tracer(),
        }
    }
}
