//! The tables of a rule file, for a puzzle in Rust whose moves only permute its state.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::memo::Memo;
use super::ranked::{self, Pieces, Sums};
use crate::heuristic::{Heuristic, Stage, Step};
use crate::pdb::pieces::{MOST_CELLS, MOST_PIECES};
use crate::puzzle::{Reversible, Rng};
use crate::puzzles::psvn::MAX_VALUES;
use crate::puzzles::psvn::domain::Domain;
use crate::puzzles::psvn::file::{RuleFile, Statement};
use crate::puzzles::psvn::pattern::{Pattern, Patterns};
use crate::puzzles::psvn::rule::{Rule, Term, numbered};
use crate::setup::Setup;
use crate::{Cost, Error, Puzzle, Reason, Result, UNREACHABLE};

/// The most goals and moves, and the number of moves by which the puzzle is tested.
const MOST_RULES: usize = 1 << 10;
const TESTS: usize = 1 << 12;

/// A pattern database for a puzzle whose state is a row of different bytes, and whose moves permute it.
///
/// Every move must be legal in every state, cost 1, and always permute alike. The rules are then read off
/// the goal, and the puzzle gets what a rule file would: a ranked table of four bits an entry, which is
/// cached, and looked up for a state's images under the rules' symmetries and for its inverse.
///
/// ```
/// use deepen::puzzle::Reversible;
/// use deepen::puzzles::psvn::PermutationDatabase;
/// use deepen::{Heuristic, Puzzle, setup::Setup};
///
/// /// Sort a row by swapping neighbours.
/// struct Swaps;
///
/// impl Puzzle for Swaps {
///     type State = [u8; 6];
///     type Move = usize;
///
///     fn moves(&self, _: &[u8; 6]) -> impl IntoIterator<Item = usize> {
///         0..5
///     }
///     fn apply(&self, row: &[u8; 6], left: usize) -> [u8; 6] {
///         let mut row = *row;
///         row.swap(left, left + 1);
///         row
///     }
///     fn is_goal(&self, row: &[u8; 6]) -> bool {
///         row.is_sorted()
///     }
/// }
///
/// impl Reversible for Swaps {
///     fn goals(&self) -> impl IntoIterator<Item = [u8; 6]> {
///         [[0, 1, 2, 3, 4, 5]]
///     }
///     fn predecessors(&self, row: &[u8; 6]) -> impl IntoIterator<Item = ([u8; 6], usize)> {
///         (0..5).map(|left| (self.apply(row, left), left))
///     }
/// }
///
/// let lowest = |row: &[u8; 6]| row.map(|value| value.min(2));
/// let table = PermutationDatabase::build(&Swaps, lowest, &Setup::new())?;
/// // By symmetry, it also knows the two highest.
/// assert_eq!(table.estimate(&Swaps, &[0, 1, 5, 4, 2, 3]).0, 5);
/// # Ok::<(), deepen::Error>(())
/// ```
pub struct PermutationDatabase<M> {
    sums: Sums,
    moves: Vec<M>,
    len: usize,
}

impl<M: Copy + Ord + fmt::Debug> PermutationDatabase<M> {
    /// The table of the bytes that `pattern` keeps apart from all others: from 1 to 8 of them.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the state has more than 31 bytes, the pattern is not such, or a random walk
    /// shows that the puzzle is not. [`Error::Stopped`] if the table does not fit the memory budget, or the
    /// work is cancelled.
    pub fn build<P, K>(puzzle: &P, pattern: impl Fn(&P::State) -> K, setup: &Setup) -> Result<Self>
    where
        P: Reversible<Move = M, State: AsRef<[u8]>>,
        K: AsRef<[u8]>,
    {
        // Testing the puzzle alone costs more than an easy instance.
        setup.afford(std::time::Duration::from_micros(200))?;
        let goals: Vec<_> = puzzle.goals().into_iter().take(MOST_RULES + 1).collect();
        let goal = goals.first().ok_or_else(|| unsupported("it has no goal"))?;
        let moves: Vec<_> = puzzle.moves(goal).into_iter().take(MOST_RULES + 1).collect();
        let bytes = |state: &P::State| state.as_ref().to_vec();
        let results: Vec<_> = moves.iter().map(|&mv| bytes(&puzzle.apply(goal, mv))).collect();
        let rules = Rules::new(goals.iter().map(bytes).collect(), &results)?;
        let (mut state, mut rng) = (goal.clone(), Rng::new(0));
        for _ in 0..TESTS {
            let place = rng.below(moves.len());
            let (mv, before) = (moves[place], state.as_ref());
            if !puzzle.moves(&state).into_iter().eq(moves.iter().copied())
                || puzzle.cost(&state, mv) != 1
            {
                return Err(unsupported(&format!(
                    "at {state:?} its moves are others, or do not cost 1"
                )));
            }
            let after = puzzle.apply(&state, mv);
            if !rules.sources[place].iter().map(|&source| &before[source]).eq(after.as_ref()) {
                return Err(unsupported(&format!(
                    "{mv:?} does not do to {state:?} what it does to the goal"
                )));
            }
            state = after;
        }
        Ok(Self {
            sums: rules.tables(pattern(goal).as_ref(), setup)?,
            moves,
            len: goal.as_ref().len(),
        })
    }
}

fn unsupported(cause: &str) -> Error {
    Error::Unsupported(format!("the puzzle cannot have a permutation database: {cause}"))
}

struct Rules {
    goals: Vec<Vec<u8>>,
    /// For each move, the place from which each byte comes.
    sources: Vec<Vec<usize>>,
}

impl Rules {
    /// The rules by which the first of `goals` becomes each of the `results`.
    fn new(goals: Vec<Vec<u8>>, results: &[Vec<u8>]) -> Result<Self> {
        let goal = &goals[0];
        if goal.len() >= MOST_CELLS
            || results.is_empty()
            || goals.len().max(results.len()) > MOST_RULES
        {
            let most = MOST_CELLS - 1;
            return Err(unsupported(&format!(
                "expected at most {most} bytes, and 1 to {MOST_RULES} moves and goals"
            )));
        }
        let is_permutation =
            |row: &Vec<u8>| row.iter().sorted_unstable().eq(goal.iter().sorted_unstable());
        if !goal.iter().all_unique() || !results.iter().chain(&goals).all(is_permutation) {
            return Err(unsupported("its states are not permutations of different bytes"));
        }
        let sources = |row: &Vec<u8>| {
            row.iter().filter_map(|byte| goal.iter().position(|own| own == byte)).collect()
        };
        Ok(Self { sources: results.iter().map(sources).collect(), goals })
    }

    /// The tables of the bytes that are alone in `pattern`, which is that of the first goal.
    fn tables(&self, pattern: &[u8], setup: &Setup) -> Result<Sums> {
        let len = self.goals[0].len();
        let is_moved = |place: usize| self.sources.iter().any(|sources| sources[place] != place);
        let copies = pattern.iter().counts();
        let kept = pattern
            .iter()
            .take(len)
            .positions(|class| copies[class] == 1)
            .filter(|&place| is_moved(place));
        let kept = kept.map(|place| usize::from(self.goals[0][place])).collect_vec();
        if pattern.len() != len || !(1..=MOST_PIECES).contains(&kept.len()) {
            return Err(unsupported(&format!(
                "expected a pattern of {len} bytes that keeps 1 to {MOST_PIECES} of those that move apart"
            )));
        }
        let statement = |sources: &Vec<usize>| {
            let left = numbered(sources).map(|(at, _)| Term::Bound(at));
            let rule = Rule::new(left, sources.iter().map(|&source| Term::Bound(source as u8)));
            Statement { rule, label: String::new(), cost: 1 }
        };
        let goal =
            |bytes: &Vec<u8>| Rule::testing(&bytes.iter().copied().map(Term::Value).collect_vec());
        let alone = vec![Pattern::new(&vec![MAX_VALUES; len], |_, value| kept.contains(&value))];
        let file = RuleFile::new(
            "",
            std::iter::repeat_n(Arc::new(Domain::numbers(0, MAX_VALUES)), len).collect(),
            self.sources.iter().map(statement).collect(),
            self.goals.iter().map(goal).collect(),
            Patterns { added: Vec::new(), alone },
        );
        if Pieces::of(&file).is_none() {
            return Err(unsupported("its goals differ in a byte that no move touches"));
        }
        ranked::build(&file, usize::MAX, setup)?.ok_or(Reason::Memory.into())
    }
}

impl<P: Puzzle<State: AsRef<[u8]>>> Heuristic<P> for PermutationDatabase<P::Move> {
    type Memo = Memo;

    /// No move makes a goal of a state with other bytes.
    fn estimate(&self, _: &P, state: &P::State) -> (Cost, Memo) {
        let (bytes, mut memo) = (state.as_ref(), Memo::default());
        let estimate = (bytes.len() == self.len).then(|| self.sums.estimate(bytes, &mut memo));
        (estimate.flatten().unwrap_or(UNREACHABLE), memo)
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        self.sums.stages()
    }

    #[inline(always)]
    fn update_stage(&self, _: &P, stage: Stage<Memo>, step: Step<P>) -> Cost {
        if !stage.parent.has_pieces {
            stage.memo.has_pieces = false;
            return UNREACHABLE;
        }
        let place = || self.moves.partition_point(|&mv| mv < step.mv());
        self.sums.update_stage(stage, step.child().as_ref(), place)
    }
}

impl<M> fmt::Debug for PermutationDatabase<M> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("PermutationDatabase")
            .field("moves", &self.moves.len())
            .finish_non_exhaustive()
    }
}
