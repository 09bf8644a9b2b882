//! The contract of [`Symmetries`](crate::puzzle::Symmetries).

use super::finding::{Finding, Kind};
use super::graph::Graph;
use super::state::State;
use super::traits::DynSymmetries;
use crate::Result;

/// The first states are tested under every symmetry, up to about this many tests. Each later one is
/// tested under one, in turn.
const THOROUGH_TESTS: usize = 1 << 15;

pub(super) fn check(graph: &Graph) -> Result<Option<Finding>> {
    let Some(claim) = graph.puzzle.symmetries.as_deref() else { return Ok(None) };
    let count = claim.symmetries();
    if count == 0 {
        let message = "`symmetries` gives 0, but the identity counts as one";
        return Ok(Some(Finding::stateless(Kind::Symmetry, message.into())));
    }
    let mut turns = 0..;
    graph.find_map(graph.inner(), |_, state| {
        let turn = turns.next()?;
        let mut tested =
            if turn <= THOROUGH_TESTS / count { 0..count } else { turn % count..turn % count + 1 };
        tested.find_map(|symmetry| test(graph, claim, state, symmetry))
    })
}

fn test(
    graph: &Graph,
    claim: &dyn DynSymmetries,
    state: &State,
    symmetry: usize,
) -> Option<Finding> {
    let puzzle = graph.puzzle;
    let image_of = |state: &State| puzzle.state(claim.image(state.slot(), symmetry));
    let image = image_of(state);
    let finding = |cause: &str, moves: &[_]| {
        let message =
            format!("symmetry {symmetry} takes this state to {}, {cause}", puzzle.quote(&image));
        Some(puzzle.finding(Kind::Symmetry, message, state, moves))
    };
    if symmetry == 0 {
        return if image == *state { None } else { finding("but must be the identity", &[]) };
    }
    if image.is_goal() != state.is_goal() {
        return finding("but only one of the two is a goal", &[]);
    }
    let (moves, legal) = (state.moves(), image.moves());
    if moves.len() != legal.len() {
        return finding(&format!("which has {} moves, not {}", legal.len(), moves.len()), &[]);
    }
    moves.into_iter().find_map(|mv| {
        let mirrored = claim.move_image(state.slot(), mv, symmetry);
        let fault = if !legal.contains(&mirrored) {
            "is not legal there"
        } else if image.cost(mirrored) != state.cost(mv) {
            "has another cost"
        } else if image.apply(mirrored) != image_of(&state.apply(mv)) {
            "does not lead to the image of this move's result"
        } else {
            return None;
        };
        finding(&format!("and this move to {}, which {fault}", puzzle.write_move(mirrored)), &[mv])
    })
}
