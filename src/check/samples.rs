//! The states from which a check sets out.

use itertools::Itertools;

use super::erased::ErasedPuzzle;
use super::finding::{Finding, Kind};
use super::scope::Scope;
use super::state::State;
use super::traits::Slot;
use crate::puzzle::Rng;

const GOALS: usize = 16;
const RANDOM_STATES: u64 = 32;

pub(super) struct Samples<'a> {
    pub(super) starts: Vec<State<'a>>,
    /// The goals that the puzzle lists, as many as the scope allows.
    pub(super) listed_goals: Vec<State<'a>>,
    pub(super) has_all_goals: bool,
    /// A few of the listed goals.
    pub(super) goals: Vec<State<'a>>,
    pub(super) random: Vec<State<'a>>,
    /// A random state that the notation refuses. Such states are left out: a table could not look
    /// them up.
    pub(super) refused: Option<Finding>,
    /// A seed that gave two different random states.
    pub(super) unrepeatable: Option<Finding>,
}

impl<'a> Samples<'a> {
    pub(super) fn draw(puzzle: &'a ErasedPuzzle, starts: Vec<Slot>, scope: &Scope) -> Self {
        let listed_goals = puzzle.listed_goals(scope.states);
        let mut goals = listed_goals.iter().collect_vec();
        let mut rng = Rng::new(scope.seed);
        rng.shuffle(&mut goals);
        let mut samples = Self {
            starts: starts.into_iter().map(|slot| puzzle.state(slot)).collect(),
            goals: goals.into_iter().take(GOALS).cloned().collect(),
            has_all_goals: listed_goals.len() < scope.states,
            listed_goals,
            random: Vec::new(),
            refused: None,
            unrepeatable: None,
        };
        let Some(random) = &puzzle.random else { return samples };
        for _ in 0..RANDOM_STATES {
            let seed = rng.next_u64();
            let draw = || puzzle.state(random.random_state(&mut Rng::new(seed)));
            let state = draw();
            let finding = |message| puzzle.finding(Kind::RandomState, message, &state, &[]);
            if state != draw() {
                let message = "`random_state` gives this state and then another from the same seed";
                samples.unrepeatable.get_or_insert_with(|| finding(message.to_owned()));
            }
            match puzzle.read(&puzzle.write(&state)) {
                Some(Err(error)) => {
                    let message =
                        format!("`random_state` gives a state that `read` refuses: {error}");
                    samples.refused.get_or_insert_with(|| finding(message));
                }
                _ => samples.random.push(state),
            }
        }
        samples
    }

    /// Goals, starts and random states in turn.
    pub(super) fn all(&self) -> impl Iterator<Item = &State<'a>> {
        self.goals.iter().interleave(&self.starts).interleave(&self.random)
    }
}
