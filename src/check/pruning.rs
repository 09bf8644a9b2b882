//! The contract of a [`Pruner`](crate::Pruner).
//!
//! A sound pruner accepts the first path between any two states: the cheapest, then least in move order. To report a
//! pruner, that path must be known for certain. So it comes from a fully explored part of the graph or from a
//! [`Neighbourhood`], never from a part that might lack a better path.

use itertools::Itertools;

use super::checklist::Named;
use super::finding::{Finding, Kind};
use super::graph::Graph;
use super::neighbourhood::Neighbourhood;
use super::scope::Scope;
use super::state::State;
use super::traits::{DynPruner, Move};
use crate::{Cost, Result, UNREACHABLE};

/// The most moves of a path that are tested. The rest are tested as the paths of later states.
const LONGEST: usize = 64;
/// The number of states whose first paths to all their neighbours are tested.
const CENTRES: usize = 16;

/// Whether a state, reached at a cost, may lie on a cheapest solution. True of all that do.
type MayBeOptimal<'f, 'a> = &'f dyn Fn(&State<'a>, Cost) -> bool;

struct PrunerTest<'a> {
    graph: &'a Graph<'a>,
    name: &'a str,
    pruner: &'a dyn DynPruner,
    /// The most serious finding so far.
    finding: Option<Finding>,
    /// The steps that may still be spent on telling a lost optimum from a lost first answer.
    effort: usize,
}

/// At most one finding for each pruner. No move may be free.
pub(super) fn check<'a>(
    graph: &'a Graph<'a>,
    pruners: &'a [Named<Box<dyn DynPruner + 'a>>],
    scope: &Scope,
) -> Result<Vec<Finding>> {
    let effort = scope.states * 8;
    let mut tests = (pruners.iter())
        .map(|(name, pruner)| PrunerTest { graph, name, pruner: &**pruner, finding: None, effort })
        .collect_vec();
    check_answers(graph, &mut tests, scope)?;
    let stride = graph.inner().count().div_ceil(CENTRES).max(1);
    for centre in graph.inner().step_by(stride).map(|id| graph.state(id)) {
        graph.stop_if_cancelled()?;
        let near =
            Neighbourhood::new(graph.puzzle, centre, UNREACHABLE - 1, scope.states / CENTRES);
        for test in tests.iter_mut().filter(|test| test.finding.is_none()) {
            test.check_paths(centre, &near);
        }
    }
    Ok(tests.into_iter().filter_map(|test| test.finding).collect())
}

/// Tests the first answer of each solved state for which it is known or cheaply found.
fn check_answers<'a>(graph: &Graph<'a>, tests: &mut [PrunerTest<'a>], scope: &Scope) -> Result<()> {
    let mut effort = scope.states * 2;
    for id in graph.solved() {
        graph.stop_if_cancelled()?;
        let (start, distance) = (graph.state(id), graph.distance(id));
        if graph.is_fully_explored(id) {
            let opening = graph.solution(id).take(LONGEST).collect_vec();
            let may_be_optimal = |state: &State<'a>, cost: Cost| {
                graph.id(state).is_some_and(|id| graph.distance(id) == distance - cost)
            };
            for test in tests.iter_mut().filter(|test| test.should_report(&opening)) {
                test.report(start, &graph.solution(id).collect_vec(), distance, &may_be_optimal);
            }
        } else if effort > 0 {
            let near = Neighbourhood::new(graph.puzzle, start, distance, scope.states / 8);
            effort = effort.saturating_sub(near.generated);
            let (mut answer, mut least) = (Vec::new(), UNREACHABLE);
            near.first_paths(|state, cost, path| {
                if cost < least && state.is_goal() {
                    (answer, least) = (path.to_vec(), cost);
                }
            });
            for test in tests.iter_mut().filter(|test| test.should_report(&answer)) {
                test.report(start, &answer, least, &|state, cost| near.cost(state) == Some(cost));
            }
        }
    }
    Ok(())
}

impl<'a> PrunerTest<'a> {
    /// Whether the pruner rejects `answer`, and a more serious finding could come of that.
    fn should_report(&self, answer: &[Move]) -> bool {
        let may_worsen = |found: &Finding| found.kind != Kind::LostOptimum && self.effort > 0;
        self.finding.as_ref().is_none_or(may_worsen) && self.pruner.rejects(answer)
    }

    /// Records that the first answer from `start`, which costs `least`, is rejected.
    fn report(
        &mut self,
        start: &State<'a>,
        answer: &[Move],
        least: Cost,
        may_be_optimal: MayBeOptimal<'_, 'a>,
    ) {
        self.effort = self.effort.saturating_sub(answer.len());
        let (kind, what) = if self.loses_optimum(start, least, may_be_optimal) {
            (
                Kind::LostOptimum,
                format!("the optimum: it rejects every solution of cost {least}, such as"),
            )
        } else if self.finding.is_none() {
            (Kind::LostFirstAnswer, "the first answer: it rejects".to_owned())
        } else {
            return;
        };
        let message = format!("pruning {} loses {what} these moves", self.name);
        self.finding = Some(self.graph.puzzle.finding(kind, message, start, answer));
    }

    /// Whether it is proved that the pruner rejects every solution of cost `least`.
    fn loses_optimum(
        &mut self,
        start: &State<'a>,
        least: Cost,
        may_be_optimal: MayBeOptimal<'_, 'a>,
    ) -> bool {
        let mut stack = vec![(start.clone(), 0, Vec::new())];
        while let Some((state, cost, path)) = stack.pop() {
            if self.effort == 0 || state.is_goal() {
                return false;
            }
            for mv in state.moves() {
                self.effort = self.effort.saturating_sub(1 + path.len());
                let cost = state.cost(mv).saturating_add(cost);
                let (child, path) = (state.apply(mv), [&path[..], &[mv]].concat());
                if cost <= least && may_be_optimal(&child, cost) && !self.pruner.rejects(&path) {
                    stack.push((child, cost, path));
                }
            }
        }
        true
    }

    /// Looks for a rejected first path from `centre` to any state `near` it.
    fn check_paths(&mut self, centre: &State, near: &Neighbourhood) {
        let mut shortest: Option<Vec<Move>> = None;
        near.first_paths(|_, _, path| {
            let is_shorter = path.len() < shortest.as_ref().map_or(LONGEST, Vec::len);
            if is_shorter && self.pruner.rejects(path) {
                shortest = Some(path.to_vec());
            }
        });
        let Some(path) = shortest else { return };
        // Each suffix of a first path is a first path too, so show the shortest that is rejected.
        let skipped = (0..path.len()).rfind(|&skipped| self.pruner.rejects(&path[skipped..]));
        let (prefix, rejected) = path.split_at(skipped.unwrap_or(0));
        let start = prefix.iter().fold(centre.clone(), |state, &mv| state.apply(mv));
        let message = format!(
            "pruning {} rejects these moves, though no cheaper or earlier ones lead to the same state",
            self.name
        );
        self.finding = Some(self.graph.puzzle.finding(Kind::LostPath, message, &start, rejected));
    }
}
