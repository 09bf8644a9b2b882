//! The order in which IDA* searches the subtrees of a large iteration.

use deepen::engine::{Ida, Steppable};
use deepen::heuristic::{LookAhead, Refutation};
use deepen::limits::Cores;
use deepen::{Cost, Heuristic, Limits, Outcome, Problem, Puzzle, TieBreak};

const DEPTH: usize = 10;
const LEFTMOST: [u8; DEPTH] = [0; DEPTH];
const RIGHTMOST: [u8; DEPTH] = [3; DEPTH];

/// A tree with four branches at each node, whose goals are its first leaf and its last. A state is the moves so far,
/// as digits in base 4 after a leading 1.
struct Tree;

impl Puzzle for Tree {
    type State = u32;
    type Move = u8;

    fn moves(&self, _: &u32) -> impl IntoIterator<Item = u8> {
        0..4
    }

    fn apply(&self, state: &u32, mv: u8) -> u32 {
        4 * state + u32::from(mv)
    }

    fn is_goal(&self, state: &u32) -> bool {
        [1 << (2 * DEPTH), (2 << (2 * DEPTH)) - 1].contains(state)
    }
}

/// Estimates 0 below the last first move and 1 elsewhere, so the subtrees there are the largest.
struct LowOnTheRight {
    looks_ahead: bool,
}

impl Heuristic<Tree> for LowOnTheRight {
    type Memo = ();

    fn estimate(&self, tree: &Tree, state: &u32) -> (Cost, ()) {
        let is_right = state >> state.ilog2().saturating_sub(2) == 7;
        (Cost::from(!is_right && !tree.is_goal(state)), ())
    }

    fn look_ahead<'a>(&'a self, _: &'a Tree) -> Option<Box<dyn LookAhead<Tree> + 'a>> {
        self.looks_ahead.then(|| Box::new(ProvesNothing) as _)
    }
}

struct ProvesNothing;

impl LookAhead<Tree> for ProvesNothing {
    fn reach(&self) -> Cost {
        0
    }

    fn refute(&mut self, _: &u32, _: Option<u8>, _: Cost, _: u64) -> Refutation {
        Refutation::default()
    }
}

/// Checks the answer on one core and on two, with and without pauses.
fn assert_answer(tie_break: TieBreak, looks_ahead: bool, expected: [u8; DEPTH]) {
    for (cores, expansions) in [(1, u64::MAX), (2, u64::MAX), (1, 100), (2, 20_000)] {
        let limits = Limits::new().with_cores(Cores::new(cores)).with_nodes(10_000_000);
        let heuristic = LowOnTheRight { looks_ahead };
        let problem = Problem::new(&Tree, 1).with_heuristic(&heuristic).with_limits(&limits);
        let mut search = Ida::new().start(&problem.with_tie_break(tie_break));
        while search.outcome().is_none() {
            search.advance(expansions).unwrap();
        }
        let Some(Outcome::Solved(solution)) = search.outcome() else { panic!("it stopped") };
        assert_eq!(solution.moves(), expected, "{cores} cores, {expansions} expansions at a time");
    }
}

#[test]
fn the_largest_subtrees_come_first_if_any_answer_will_do() {
    assert_answer(TieBreak::Any, true, RIGHTMOST);
}

#[test]
fn subtrees_stay_in_move_order_for_the_first_answer() {
    assert_answer(TieBreak::First, true, LEFTMOST);
}

#[test]
fn subtrees_stay_in_move_order_without_a_look_ahead() {
    assert_answer(TieBreak::Any, false, LEFTMOST);
}
