//! The contracts of [`Reversible`](crate::puzzle::Reversible).

use foldhash::HashSet;

use super::erased::MOST_PREDECESSORS;
use super::finding::{Finding, Kind};
use super::graph::Graph;
use super::samples::Samples;
use super::state::State;
use super::traits::Move;
use crate::Result;

/// Up to this many predecessors, a linear scan is faster than hashing.
const SHORT_LIST: usize = 64;

pub(super) fn goals(graph: &Graph, samples: &Samples) -> Result<Option<Finding>> {
    let puzzle = graph.puzzle;
    if let Some(state) = samples.listed_goals.iter().find(|state| !state.is_goal()) {
        let message = "`goals` lists this state, but `is_goal` is false of it";
        return Ok(Some(puzzle.finding(Kind::Goals, message, state, &[])));
    }
    if puzzle.reversible.is_none() || !samples.has_all_goals {
        return Ok(None);
    }
    let listed: HashSet<_> = samples.listed_goals.iter().collect();
    graph.find_map(graph.solved(), |_, state| {
        let message = "`is_goal` is true of this state, but `goals` does not list it";
        (state.is_goal() && !listed.contains(state))
            .then(|| puzzle.finding(Kind::Goals, message, state, &[]))
    })
}

pub(super) fn predecessors(graph: &Graph) -> Result<Option<Finding>> {
    let puzzle = graph.puzzle;
    if puzzle.reversible.is_none() {
        return Ok(None);
    }
    graph.find_map(graph.inner(), |id, state| {
        let finding = |before, mv, verb: &str, cause: &str| {
            let after = puzzle.quote(state);
            let message = format!("`predecessors` of {after} {verb} this state and move, {cause}");
            Some(puzzle.finding(Kind::Predecessors, message, before, &[mv]))
        };
        let listed = puzzle.listed_predecessors(state);
        if let Some((before, mv)) = listed.iter().find(|(before, mv)| !before.leads_to(*mv, state))
        {
            let cause = if before.moves().contains(mv) {
                format!("but they lead to {}", puzzle.quote(&before.apply(*mv)))
            } else {
                "but the move is not legal".to_owned()
            };
            return finding(before, *mv, "lists", &cause);
        }
        if listed.len() == MOST_PREDECESSORS {
            return None;
        }
        let known = graph.edges_into(id).map(|(parent, mv)| (graph.state(parent), mv));
        let (before, mv) = first_unlisted(known, &listed)?;
        finding(before, mv, "lacks", "which lead there")
    })
}

fn first_unlisted<'s, 'a>(
    mut known: impl Iterator<Item = (&'s State<'a>, Move)>,
    listed: &'s [(State<'a>, Move)],
) -> Option<(&'s State<'a>, Move)> {
    if listed.len() <= SHORT_LIST {
        return known.find(|&(state, mv)| !listed.iter().any(|(s, m)| *m == mv && s == state));
    }
    let listed: HashSet<_> = listed.iter().map(|(state, mv)| (state, *mv)).collect();
    known.find(|edge| !listed.contains(edge))
}
