//! A puzzle type of one's own that permutes colours gets the tables of a twisty puzzle.

use deepen::engine::{Bfs, Ida};
use deepen::puzzles::twisty::{StickerDatabases, Stickers};
use deepen::setup::Setup;
use deepen::{Engine, Heuristic, Problem, Puzzle, UNREACHABLE};
use itertools::Itertools;

/// Rotate five letters either way, or swap the first two.
struct Ring;
const MOVES: [[usize; 5]; 3] = [[1, 2, 3, 4, 0], [4, 0, 1, 2, 3], [1, 0, 2, 3, 4]];

impl Puzzle for Ring {
    type State = [u8; 5];
    type Move = usize;

    fn moves(&self, _: &[u8; 5]) -> impl IntoIterator<Item = usize> {
        0..MOVES.len()
    }

    fn apply(&self, letters: &[u8; 5], mv: usize) -> [u8; 5] {
        MOVES[mv].map(|source| letters[source])
    }

    fn is_goal(&self, letters: &[u8; 5]) -> bool {
        letters == b"abcde"
    }
}

#[test]
fn the_tables_give_the_answers_of_breadth_first_search() {
    let stickers = Stickers::new("ring", &MOVES.map(Vec::from), b"abcde").unwrap();
    let tables = StickerDatabases::build(&stickers, 1 << 16, &Setup::new()).unwrap();
    for start in b"abcde".iter().copied().permutations(5) {
        let start = start.try_into().unwrap();
        let blind = Bfs::new().search(&Problem::new(&Ring, start)).unwrap();
        let informed = Ida::new().search(&Problem::new(&Ring, start).with_heuristic(&tables));
        let expected = blind.solution().unwrap();
        assert_eq!(informed.unwrap().solution().unwrap().moves(), expected.moves());
        assert_eq!(tables.estimate(&Ring, &start).0, expected.cost());
    }
    assert_eq!(tables.estimate(&Ring, b"abcdz").0, UNREACHABLE);
    assert!(stickers.state(b"abcd").is_none());
}

#[test]
fn only_even_permutations_are_solvable_by_three_cycles() {
    let moves = [[1, 2, 0, 3], [2, 0, 1, 3], [0, 2, 3, 1], [0, 3, 1, 2]].map(Vec::from);
    let stickers = Stickers::new("letters", &moves, b"abcd").unwrap();
    assert_eq!(stickers.puzzle().states(), Some(12.0));
    for letters in b"abcd".iter().copied().permutations(4) {
        let inversions = letters.iter().array_combinations().filter(|[a, b]| a > b).count();
        assert_eq!(stickers.is_unsolvable(&letters), inversions % 2 == 1);
    }
}

#[test]
fn moves_that_make_no_twisty_puzzle_are_refused_with_the_cause() {
    let error = |moves: &[Vec<usize>], goal: &[u8]| {
        Stickers::new("row", moves, goal).unwrap_err().to_string()
    };
    for mv in [vec![0, 1], vec![0, 1, 3], vec![0, 1, 1]] {
        let message = error(&[vec![1, 0, 2], mv], b"abc");
        assert!(message.contains("move 1 must list each of the 3 places once"), "{message}");
    }
    assert!(error(&[vec![1, 2, 0]], b"abc").contains("its inverse"));
    assert!(error(&[(1..65).chain([0]).collect()], &[0; 65]).contains("can reach 65 places"));
    assert!(Stickers::new("row", &[], b"abc").is_err() && Stickers::new("row", &[], b"").is_err());
}
