//! Patterns, and classes of them, as hashes.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use super::build::HashedSpace;
use crate::pdb::KeyedDistances;
use crate::puzzle::{Reversible, Rng};
use crate::{Cost, Puzzle, Reason};

/// So many states are looked at to tell one pattern function from another, and to test symmetries.
const SAMPLES: usize = 1 << 12;

/// From a state to the hash of its pattern, or of its pattern's class.
pub(super) struct Keys<P: Puzzle, F> {
    pub pattern: F,
    /// The symmetries whose patterns share an entry, but for the identity.
    pub symmetries: Vec<usize>,
    pub image: fn(&P, &P::State, usize) -> P::State,
}

/// Visits the states of a random walk back from a goal, each with the cost of the move from it.
pub(crate) fn walk<P: Reversible>(puzzle: &P, mut visit: impl FnMut(&P::State, Cost)) {
    /// A move that overwrites the state has countless predecessors.
    const MOST_CHOICES: usize = 64;
    let (mut rng, mut choices, mut visited) = (Rng::new(0), Vec::new(), 0);
    let mut state = puzzle.goals().into_iter().next().inspect(|goal| visit(goal, 0));
    while visited < SAMPLES
        && let Some(here) = state
    {
        choices.clear();
        for (before, mv) in puzzle.predecessors(&here).into_iter().take(MOST_CHOICES) {
            visit(&before, puzzle.cost(&before, mv));
            choices.push(before);
        }
        visited += choices.len();
        state = choices.get(rng.below(choices.len())).cloned();
    }
}

impl<P: Puzzle, K: Hash, F: Fn(&P::State) -> K> Keys<P, F> {
    /// The least hash of a pattern in the class of that of `state`, and that pattern.
    #[inline(always)]
    pub(crate) fn least(&self, puzzle: &P, state: &P::State) -> (u64, K) {
        let mut least = self.hashed(state);
        for &symmetry in &self.symmetries {
            let other = self.hashed(&(self.image)(puzzle, state, symmetry));
            if other.0 < least.0 {
                least = other;
            }
        }
        // The least of several leans to the low side, which a product with an odd number undoes.
        (least.0.wrapping_mul(0x9e37_79b9_7f4a_7c15), least.1)
    }

    #[inline(always)]
    fn hashed(&self, state: &P::State) -> (u64, K) {
        let pattern = (self.pattern)(state);
        (FixedState::with_seed(0).hash_one(&pattern), pattern)
    }

    pub(super) fn test_symmetries(&self, puzzle: &P) -> Result<(), String>
    where
        P: Reversible,
    {
        let (mut classes, mut fault) = (foldhash::HashMap::default(), None);
        walk(puzzle, |state, _| {
            let (own, class) = (self.hashed(state).0, self.least(puzzle, state).0);
            for &symmetry in &self.symmetries {
                let image = (self.image)(puzzle, state, symmetry);
                let pattern = self.hashed(&image).0;
                if *classes.entry((own, symmetry)).or_insert(pattern) != pattern {
                    fault.get_or_insert(format!(
                        "symmetry {symmetry} tells {state:?} from another state with its pattern"
                    ));
                } else if self.least(puzzle, &image).0 != class {
                    fault.get_or_insert(format!("the symmetries form no group: some that follows symmetry {symmetry} is missing"));
                }
            }
        });
        fault.map_or(Ok(()), Err)
    }
}

/// The puzzle's own states, each of which stands for its pattern.
pub(super) struct Backwards<'a, P: Puzzle, F> {
    pub puzzle: &'a P,
    pub keys: &'a Keys<P, F>,
}

impl<P: Reversible, K: Hash, F: Fn(&P::State) -> K + Sync> Backwards<'_, P, F> {
    /// Visits the keys of the goals, and of the moves into the patterns nearest them with their costs. A
    /// walk alone starts from one goal, and in a maze it stays near that.
    pub(super) fn sample(&self, visit: &mut dyn FnMut(u128, Cost)) {
        const MOST_VISITS: usize = 4 * SAMPLES;
        let (mut seen, mut queue) = (foldhash::HashSet::default(), VecDeque::new());
        let mut meet = |state: P::State, cost, queue: &mut VecDeque<_>| {
            let key = self.key(&state);
            visit(key, cost);
            queue.extend(seen.insert(key).then_some(state));
        };
        for goal in self.puzzle.goals().into_iter().take(MOST_VISITS) {
            meet(goal, 0, &mut queue);
        }
        let mut left = MOST_VISITS;
        while left > 0
            && let Some(state) = queue.pop_front()
        {
            for (before, mv) in self.puzzle.predecessors(&state).into_iter().take(left) {
                let cost = self.puzzle.cost(&before, mv);
                meet(before, cost, &mut queue);
                left -= 1;
            }
        }
    }
}

impl<P: Reversible, K: Hash, F: Fn(&P::State) -> K + Sync> HashedSpace for Backwards<'_, P, F> {
    type State = P::State;

    /// Patterns that were taken for one another here could hide a path, so a second hash makes that all
    /// but impossible. In the finished table they would only share the lesser distance.
    #[inline(always)]
    fn key(&self, state: &P::State) -> u128 {
        let (hash, pattern) = self.keys.least(self.puzzle, state);
        let second = FixedState::with_seed(0x9e37_79b9_7f4a_7c15).hash_one(pattern) as u32 | 1;
        u128::from(hash) << 64 | u128::from(second) << KeyedDistances::DISTANCE_BITS
    }

    #[inline(always)]
    fn predecessors(
        &self,
        state: &P::State,
        mut visit: impl FnMut(P::State, Cost) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        for (before, mv) in self.puzzle.predecessors(state) {
            let cost = self.puzzle.cost(&before, mv);
            visit(before, cost)?;
        }
        Ok(())
    }

    fn bytes(&self, state: &P::State) -> usize {
        size_of::<P::State>() + self.puzzle.heap_bytes(state)
    }
}
