//! Expanding neighbouring nodes side by side, with no branch on the bound.

use std::mem::needs_drop;

use super::node::{Node, NodeOf};
use crate::heuristic::{Heuristic, Step};
use crate::prune::Pruner;
use crate::{Cost, Puzzle};

/// Writes the children of `batch`, up to its first goal. Gives the number of nodes expanded and
/// generated, or `None` for lack of room.
///
/// Not inlined, so that the compiler knows these references apart and has all registers. No address
/// here depends on an estimate, so the processor can run ahead of a slow one.
#[inline(never)]
pub(super) fn expand<P: Puzzle, H: Heuristic<P>, R: Pruner<P>>(
    puzzle: &P,
    heuristic: &H,
    pruner: &R,
    batch: &[NodeOf<P, H, R>],
    bound: Cost,
    children: &mut [NodeOf<P, H, R>],
) -> Option<(usize, usize)> {
    if batch.len() > 1 {
        prefetch(puzzle, heuristic, pruner, batch);
    }
    let (room, mut children, mut expanded) = (children.len(), children.iter_mut(), 0);
    for node in batch {
        if puzzle.is_goal(&node.state) {
            break;
        }
        for (mv, history) in pruner.moves(puzzle, &node.state, node.history) {
            let child = node.child(puzzle, heuristic, mv, history, bound);
            *children.next()? = Node { parent: expanded as u8, ..child };
        }
        expanded += 1;
    }
    Some((expanded, room - children.len()))
}

/// Has the heuristic start loading what it needs for the children of `batch`, if it cares to.
#[inline(always)]
fn prefetch<P: Puzzle, H: Heuristic<P>, R: Pruner<P>>(
    puzzle: &P,
    heuristic: &H,
    pruner: &R,
    batch: &[NodeOf<P, H, R>],
) {
    for Node { state, memo, history, .. } in batch {
        for (mv, _) in pruner.moves(puzzle, state, *history) {
            if !heuristic.prefetch(puzzle, memo, Step::new(state, mv, &puzzle.apply(state, mv))) {
                return;
            }
        }
    }
}

/// Moves the `children` whose `f` is within `bound` to the front, in order. Gives their number, and
/// the least `f` of the others.
#[inline(never)]
pub(super) fn keep_within<State: Clone, Move: Clone, Memo: Clone, History: Clone>(
    bound: Cost,
    children: &mut [Node<State, Move, Memo, History>],
) -> (usize, Cost) {
    let (mut kept, mut least_excess) = (0, Cost::MAX);
    for first in (0..children.len()).step_by(64) {
        // Gathered as bits, since a branch on each would often be mispredicted.
        let mut within = 0_u64;
        for child in children[first..children.len().min(first + 64)].iter().rev() {
            // An `f` within the bound wraps round to a huge excess, and so is never the least.
            let (excess, is_within) = child.f.overflowing_sub(bound + 1);
            within = 2 * within + u64::from(is_within);
            least_excess = excess.min(least_excess);
        }
        while within != 0 {
            let place = first + within.trailing_zeros() as usize;
            if needs_drop::<(State, Memo)>() {
                children.swap(kept, place);
            } else if let Ok([slot, child]) = children.get_disjoint_mut([kept, place]) {
                slot.copy(child);
            }
            within &= within - 1;
            kept += 1;
        }
    }
    (kept, least_excess.saturating_add(bound + 1))
}
