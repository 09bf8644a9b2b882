//! Each heuristic against the exact distances of a small puzzle.

use std::collections::HashMap;

use deepen::engine::Ida;
use deepen::heuristic::Step;
use deepen::puzzle::{Random, Reversible, Rng};
use deepen::puzzles::hanoi::Hanoi;
use deepen::puzzles::pancake::{Gap, Pancake};
use deepen::puzzles::rotation::{self, Rotation};
use deepen::puzzles::tiles::{Goal, LinearConflict, Manhattan, Tiles};
use deepen::setup::Setup;
use deepen::{Cost, Engine, Heuristic, Problem, Puzzle};
use itertools::Itertools;

use super::exact_distances;

pub fn distances<P: Reversible>(puzzle: &P) -> HashMap<P::State, Cost> {
    exact_distances(puzzle, puzzle.goals().into_iter().next().unwrap())
}

/// Checks that no estimate is too high and each update is the estimate. Gives their sum.
pub fn total<P: Puzzle>(
    puzzle: &P,
    exact: &HashMap<P::State, Cost>,
    heuristic: &impl Heuristic<P>,
) -> Cost {
    let checked = |(state, &distance)| {
        let (estimate, memo) = heuristic.estimate(puzzle, state);
        assert!(estimate <= distance, "{state:?}: {estimate} > {distance}");
        for mv in puzzle.moves(state) {
            let child = puzzle.apply(state, mv);
            let updated = heuristic.update(puzzle, &memo, Step::new(state, mv, &child)).0;
            assert_eq!(updated, heuristic.estimate(puzzle, &child).0, "{state:?}, {mv:?}");
        }
        estimate
    };
    exact.iter().map(checked).sum()
}

#[test]
fn tile_heuristics_are_admissible_and_rise_in_strength() {
    let setup = Setup::new();
    let sizes = [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)];
    for ((rows, columns), goal) in
        sizes.into_iter().cartesian_product([Goal::BlankFirst, Goal::BlankLast])
    {
        let tiles = Tiles::new(rows, columns, goal).unwrap();
        let exact = distances(&tiles);
        let manhattan = total(&tiles, &exact, &Manhattan::new(&tiles));
        let conflicts = total(&tiles, &exact, &LinearConflict::new(&tiles));
        let tables = total(&tiles, &exact, &tiles.pattern_database(&setup).unwrap());
        assert_eq!(manhattan, exact.keys().map(|board| tiles.heuristic(board)).sum::<Cost>());
        assert!(rows * columns == 4 || manhattan < conflicts && conflicts < tables, "{tiles:?}");
    }
}

#[test]
fn a_reversed_line_needs_all_but_one_tile_to_step_aside() {
    let tiles = Tiles::new(3, 3, Goal::BlankFirst).unwrap();
    let board = tiles.board(&[0, 1, 2, 5, 4, 3, 6, 7, 8]).unwrap();
    assert_eq!(LinearConflict::new(&tiles).estimate(&tiles, &board).0, 4 + 2 * 2);
}

#[test]
fn the_unsolvable_boards_are_exactly_those_that_reach_no_goal() {
    for (rows, columns, goal) in
        [(2, 3, Goal::BlankFirst), (3, 2, Goal::BlankLast), (2, 4, Goal::BlankLast)]
    {
        let tiles = Tiles::new(rows, columns, goal).unwrap();
        let exact = distances(&tiles);
        for order in (0..(rows * columns) as u8).permutations(rows * columns) {
            let board = tiles.board(&order).unwrap();
            assert_eq!(tiles.is_unsolvable(&board), !exact.contains_key(&board), "{board:?}");
        }
    }
}

#[test]
fn the_largest_boards_move_as_a_plain_array_does() {
    let mut rng = Rng::new(1);
    for (rows, columns) in [(5, 5), (2, 12), (8, 3)] {
        let tiles = Tiles::new(rows, columns, Goal::BlankLast).unwrap();
        let (mut board, conflicts) = (tiles.random_state(&mut rng), LinearConflict::new(&tiles));
        let mut memo = conflicts.estimate(&tiles, &board).1;
        for _ in 0..3000 {
            let moves = Vec::from_iter(tiles.moves(&board));
            let (mv, mut cells) = (moves[rng.below(moves.len())], tiles.tiles(&board));
            let blank = cells.iter().position(|&tile| tile == 0).unwrap();
            cells.swap(
                blank,
                blank + [0, columns - 1, columns + 1, 2 * columns][mv as usize] - columns,
            );
            let child = tiles.apply(&board, mv);
            assert_eq!(tiles.tiles(&child), cells);
            memo = conflicts.update(&tiles, &memo, Step::new(&board, mv, &child)).1;
            assert_eq!(memo, conflicts.estimate(&tiles, &child).1);
            board = child;
        }
    }
}

#[test]
fn gaps_are_admissible_and_the_table_of_a_short_stack_is_exact() {
    let pancake = Pancake::new(7).unwrap();
    let exact = distances(&pancake);
    // Of the 7 neighbours, plate included, 6 touch in 2 of 7 stacks and the last in 1 of 7.
    assert_eq!(total(&pancake, &exact, &Gap), 5040 * 7 - 720 * 13);
    let table = pancake.pattern_database(&Setup::new()).unwrap();
    assert_eq!(total(&pancake, &exact, &table), exact.values().sum::<Cost>());
}

#[test]
fn every_flip_of_the_tallest_stack_reverses_its_top() {
    let pancake = Pancake::new(64).unwrap();
    let stack = pancake.random_state(&mut Rng::new(1));
    for count in 2..=64 {
        let mut sizes = pancake.sizes(&stack);
        sizes[..count.into()].reverse();
        assert_eq!(pancake.sizes(&pancake.apply(&stack, count)), sizes);
    }
}

#[test]
fn hanoi_tables_are_admissible_and_exact_when_they_hold_every_disc() {
    let hanoi = Hanoi::new(7).unwrap();
    let exact = distances(&hanoi);
    let totals = [1, 3, 5, 7, 9]
        .map(|group| total(&hanoi, &exact, &hanoi.pattern_database(group, &Setup::new()).unwrap()));
    assert!(totals.is_sorted() && totals[2] < totals[3]);
    assert_eq!(totals[3..], [exact.values().sum::<Cost>(); 2]);
}

#[test]
fn the_rotation_table_is_exact_for_any_proportion_of_symbols() {
    let (mut rng, setup) = (Rng::new(1), Setup::new());
    for (ones, twos) in [(8, 8), (0, 8), (16, 1), (4, 20), (0, 0)] {
        let mut symbols = [3; 24];
        symbols[..ones].fill(1);
        symbols[ones..ones + twos].fill(2);
        for _ in 0..10 {
            rng.shuffle(&mut symbols);
            let board = rotation::Board::new(symbols).unwrap();
            let game = Rotation::of(board);
            let report = Ida::new().search(&Problem::new(&game, board)).unwrap();
            let estimate = game.pattern_database(&setup).unwrap().estimate(&game, &board).0;
            assert_eq!(estimate, report.solution().unwrap().cost(), "{board:?}");
            let partial = game.partial_database(&setup).unwrap().estimate(&game, &board).0;
            assert!(if ones == 8 { partial == estimate.min(8) } else { partial <= estimate });
        }
    }
}

#[test]
fn every_rotation_distance_fits_the_four_bits_that_it_is_given() {
    use deepen::heuristic::Table;
    use deepen::puzzles::rotation::Placements;

    // More copies of a symbol are never farther from the centre than some eight of them.
    let table = Table::build(&Placements::new(8).unwrap(), &Setup::new()).unwrap();
    assert!((0..table.entries()).all(|rank| table.distance(rank) <= 15));
}
