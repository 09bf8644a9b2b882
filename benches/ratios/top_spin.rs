//! The tutorial's Top-Spin at 14 tokens: as a program whose only table is a one-line pattern, and as a
//! rule file.

use std::process::ExitCode;

use deepen::catalog::{Catalog, Entry};
use deepen::heuristic::CompactDatabase;
use deepen::heuristic::PermutationDatabase;
use deepen::notation::{Layout, Misread, Notation, Options, Words};
use deepen::puzzle::{Reversible, Rng};
use deepen::{Cost, Puzzle};
use itertools::Itertools;

const TOKENS: usize = 14;
const SORTED: Ring = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13];

type Ring = [u8; TOKENS];

#[derive(PartialEq)]
struct TopSpin;

impl Puzzle for TopSpin {
    type State = Ring;
    type Move = usize;

    fn moves(&self, _: &Ring) -> impl IntoIterator<Item = usize> {
        0..TOKENS
    }

    fn apply(&self, ring: &Ring, first: usize) -> Ring {
        let mut ring = *ring;
        ring.swap(first, (first + 3) % TOKENS);
        ring.swap((first + 1) % TOKENS, (first + 2) % TOKENS);
        ring
    }

    fn is_goal(&self, ring: &Ring) -> bool {
        *ring == SORTED
    }

    fn is_redundant(&self, previous: usize, next: usize) -> bool {
        let commute = (4..=TOKENS - 4).contains(&previous.abs_diff(next));
        next == previous || commute && next < previous
    }

    fn is_unsolvable(&self, ring: &Ring) -> bool {
        ring.iter().array_combinations().filter(|[a, b]| a > b).count() % 2 == 1
    }
}

impl Reversible for TopSpin {
    fn goals(&self) -> impl IntoIterator<Item = Ring> {
        [SORTED]
    }

    fn predecessors(&self, ring: &Ring) -> impl IntoIterator<Item = (Ring, usize)> {
        (0..TOKENS).map(|first| (self.apply(ring, first), first))
    }
}

impl Notation for TopSpin {
    fn layout(&self, _: &Options) -> Layout {
        Layout::values([TOKENS])
    }

    fn read(&self, words: &Words) -> Result<(Self, Ring), Misread> {
        Ok((TopSpin, words.to_array()?))
    }

    fn write(&self, ring: &Ring) -> String {
        ring.iter().join(" ")
    }
}

/// The command line of the program, whose heuristics `hashed:K` and `ranked:K` know `K` tokens.
pub fn run(arguments: &[String]) -> ExitCode {
    let low = |known: u8| move |ring: &Ring| ring.map(|token| token.min(known));
    let entry = Entry::bare("top-spin", |_| Ok(TopSpin))
        .heuristic_with_parameter("hashed:K", move |puzzle, &known, setup| {
            CompactDatabase::build(puzzle, &format!("{known} tokens"), low(known), setup)
        })
        .heuristic_with_parameter("ranked:K", move |puzzle, &known, setup| {
            PermutationDatabase::build(puzzle, low(known), setup)
        });
    deepen::cli::run_with(Catalog::new().with(entry), arguments)
}

/// The rule file, with the same pattern.
pub fn rules(known: usize) -> String {
    let rule = |first| {
        let side = |ring: Ring| ring.iter().map(|token| format!("X{token}")).join(" ");
        format!("{} => {} LABEL {first}\n", side(SORTED), side(TopSpin.apply(&SORTED, first)))
    };
    let (domains, rules) = ([TOKENS; TOKENS].iter().join(" "), (0..TOKENS).map(rule).join(""));
    let (goal, pattern) = (TopSpin.write(&SORTED), (0..known).join(" "));
    format!("#@pdb max values {pattern}\n{TOKENS}\n{domains}\n{rules}GOAL {goal}\n")
}

/// Solvable rings, one a line: uniformly random, or so many `moves` from the goal.
pub fn rings(count: usize, moves: Option<Cost>) -> String {
    let (mut random, mut ring) = (Rng::new(1), SORTED);
    let all = std::iter::repeat_with(|| {
        random.shuffle(&mut ring);
        moves.map_or(ring, |moves| {
            (0..moves).fold(SORTED, |ring, _| TopSpin.apply(&ring, random.below(TOKENS)))
        })
    });
    all.filter(|ring| !TopSpin.is_unsolvable(ring))
        .take(count)
        .map(|ring| TopSpin.write(&ring))
        .join("\n")
}
