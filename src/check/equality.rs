//! Tests of `Eq` and `Hash`. They use no hash table, which would hide the mistakes that they look for.

use itertools::Itertools;

use super::erased::ErasedPuzzle;
use super::finding::{Finding, Kind};
use super::samples::Samples;
use super::state::State;

const ROOTS: usize = 8;
/// The states generated around each root. Each is compared with all before it.
const NEIGHBOURS: usize = 2000;
/// The fewest distinct states from which the quality of the hash is judged.
const ENOUGH_TO_JUDGE: usize = 64;

/// A failure if there is one, or else perhaps a note on a weak hash.
pub(super) fn check(puzzle: &ErasedPuzzle, samples: &Samples) -> Option<Finding> {
    let mut note = None;
    for root in samples.all().take(ROOTS) {
        let states = match different_states_around(puzzle, root) {
            Ok(states) => states,
            Err(failure) => return Some(failure),
        };
        let (count, hashes) = (states.len(), states.iter().map(State::hash_value).unique().count());
        if count >= ENOUGH_TO_JUDGE && hashes * 8 <= count {
            let message = format!(
                "{count} different states around this one have only {hashes} different hashes, \
                 which slows every engine that stores states"
            );
            note.get_or_insert_with(|| puzzle.finding(Kind::WeakHash, message, root, &[]));
        }
    }
    note
}

fn different_states_around<'a>(
    puzzle: &'a ErasedPuzzle,
    root: &State<'a>,
) -> Result<Vec<State<'a>>, Finding> {
    let (mut states, mut expanded, mut generated) = (vec![root.clone()], 0, 0);
    let mut slots = vec![states[0].slot()];
    while generated < NEIGHBOURS
        && let Some(state) = states.get(expanded).cloned()
    {
        if state != states[expanded] {
            let message = "a state is not equal to its clone";
            return Err(puzzle.finding(Kind::Equality, message, &state, &[]));
        }
        let children = state.moves().into_iter().map(|mv| state.apply(mv));
        let parents = puzzle.predecessors(&state).into_iter().map(|(before, _)| before);
        for neighbour in children.chain(parents).take(NEIGHBOURS) {
            generated += 1;
            if let Some(known) = puzzle.rules.position(&slots, neighbour.slot()) {
                compare(puzzle, &states[known], &neighbour)?;
            } else {
                slots.push(neighbour.slot());
                states.push(neighbour);
            }
        }
        expanded += 1;
    }
    Ok(states)
}

fn compare(puzzle: &ErasedPuzzle, one: &State, other: &State) -> Result<(), Finding> {
    let difference = if one.hash_value() != other.hash_value() {
        "`Hash` gives them different hashes"
    } else if one.is_goal() != other.is_goal() {
        "only one is a goal"
    } else if one.moves() != other.moves() {
        "they have different moves"
    } else {
        return Ok(());
    };
    let message = format!("`Eq` says that {one:?} and {other:?} are equal, but {difference}");
    Err(puzzle.finding(Kind::Equality, message, one, &[]))
}
