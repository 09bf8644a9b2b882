//! Tile tables that know the blank's region.

use std::collections::HashMap;

use deepen::engine::Ida;
use deepen::puzzle::{Random, Reversible, Rng};
use deepen::puzzles::tiles::{Board, Goal, Manhattan, Partition, Partitions, Slopes, Tiles};
use deepen::setup::Setup;
use deepen::{Cost, Engine, Heuristic, Problem, Puzzle, UNREACHABLE};
use itertools::Itertools;
use pathfinding::prelude::dijkstra_all;

use super::heuristics::{distances, total};
use crate::support::{Deepen, records};

/// For each board, with the tiles outside `group` made alike: the fewest moves of those inside.
fn group_distances(puzzle: &Tiles, columns: usize, group: &[u8]) -> impl Fn(&[u8]) -> Cost + use<> {
    let group = group.to_vec();
    let see = move |tiles: &[u8]| {
        tiles
            .iter()
            .map(|&tile| if tile == 0 || group.contains(&tile) { tile } else { 99 })
            .collect_vec()
    };
    let goal = see(&puzzle.tiles(&puzzle.goals().into_iter().next().unwrap()));
    let slides = |tiles: &Vec<u8>| {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
        let is_beside = |cell: &usize| {
            (cell / columns).abs_diff(blank / columns) + (cell % columns).abs_diff(blank % columns)
                == 1
        };
        let slide = |cell: usize| {
            let mut after = tiles.clone();
            after.swap(cell, blank);
            (after, Cost::from(tiles[cell] != 99))
        };
        (0..tiles.len()).filter(is_beside).map(slide).collect_vec()
    };
    let found: HashMap<_, _> = dijkstra_all(&goal, slides)
        .into_iter()
        .map(|(tiles, (_, cost))| (tiles, cost))
        .chain([(goal, 0)])
        .collect();
    move |tiles| found[&see(tiles)]
}

#[test]
fn a_sum_is_that_of_the_fewest_moves_of_each_group() {
    let mut rng = Rng::new(1);
    // No symmetry leaves these blanks where they are.
    for (rows, columns, blank) in [(2, 4, 0), (4, 2, 3), (3, 4, 11), (4, 4, 1), (2, 7, 4)] {
        let mut goal = (1..(rows * columns) as u8).collect_vec();
        rng.shuffle(&mut goal);
        let groups = goal.chunks(3).map(<[u8]>::to_vec).collect_vec();
        rng.shuffle(&mut goal);
        goal.insert(blank, 0);
        let puzzle = Tiles::with_goal(rows, columns, &goal).unwrap();
        let partition = Partition::new(&puzzle, groups.clone()).unwrap();
        let tables = Partitions::build(&puzzle, &[partition], &Setup::new()).unwrap();
        let expected =
            groups.iter().map(|group| group_distances(&puzzle, columns, group)).collect_vec();
        for board in (0..300).map(|_| puzzle.random_state(&mut rng)) {
            let sum = expected.iter().map(|distance| distance(&puzzle.tiles(&board))).sum::<Cost>();
            assert_eq!(tables.estimate(&puzzle, &board).0, sum, "{board:?} in {puzzle:?}");
        }
    }
}

#[test]
fn they_are_admissible_and_exact_with_one_group() {
    let setup = Setup::new();
    for (rows, columns, goal) in
        [(3, 3, Goal::BlankLast), (3, 3, Goal::Snail), (2, 4, Goal::BlankFirst)]
    {
        let puzzle = Tiles::new(rows, columns, goal).unwrap();
        let (exact, tiles) = (distances(&puzzle), rows * columns - 1);
        let of_sizes = |sizes: &[usize]| Partition::of_sizes(&puzzle, sizes).unwrap();
        let sum = |partitions: &[Partition]| {
            total(&puzzle, &exact, &Partitions::build(&puzzle, partitions, &setup).unwrap())
        };
        let halves = of_sizes(&[tiles - 4, 4]);
        let one = sum(std::slice::from_ref(&halves));
        assert_eq!(total(&puzzle, &exact, &puzzle.pattern_database(&setup).unwrap()), one);
        assert_eq!(total(&puzzle, &exact, &Slopes::build(&puzzle, &halves, &setup).unwrap()), one);
        assert!(one < sum(&[halves, of_sizes(&[2, tiles - 2])]));
        assert_eq!(sum(&[of_sizes(&[tiles])]), exact.values().sum::<Cost>());
    }
}

#[test]
fn every_form_gives_the_first_answer_and_the_counts_of_a_plain_function() {
    fn search(puzzle: &Tiles, board: Board, heuristic: &impl Heuristic<Tiles>) -> (String, u64) {
        let report = Ida::new()
            .search(
                &Problem::new(puzzle, board)
                    .with_heuristic(heuristic)
                    .with_limits(&super::one_core()),
            )
            .unwrap();
        (format!("{:?}", report.solution().unwrap().moves()), report.statistics().generated())
    }
    let (puzzle, setup, mut rng) =
        (Tiles::new(3, 4, Goal::BlankLast).unwrap(), Setup::new(), Rng::new(1));
    let partition = Partition::of_sizes(&puzzle, &[3, 4, 4]).unwrap();
    let slopes = Slopes::build(&puzzle, &partition, &setup).unwrap();
    let tables = Partitions::build(&puzzle, &[partition], &setup).unwrap();
    for board in (0..12).map(|_| puzzle.random_state(&mut rng)) {
        let plain = search(&puzzle, board, &|board: &Board| tables.estimate(&puzzle, board).0);
        assert_eq!(plain.0, search(&puzzle, board, &Manhattan::new(&puzzle)).0);
        assert_eq!(
            [&search(&puzzle, board, &tables), &search(&puzzle, board, &slopes)],
            [&plain; 2]
        );
    }
}

#[test]
fn an_unsolvable_board_has_an_estimate_too() {
    let puzzle = Tiles::new(2, 3, Goal::BlankFirst).unwrap();
    let partition = Partition::of_sizes(&puzzle, &[5]).unwrap();
    let slopes = Slopes::build(&puzzle, &partition, &Setup::new()).unwrap();
    let board = puzzle.board(&[0, 2, 1, 3, 4, 5]).unwrap();
    assert!(puzzle.is_unsolvable(&board) && slopes.estimate(&puzzle, &board).0 > 21);
}

#[test]
fn a_table_of_all_tiles_recognises_an_unsolvable_board() {
    let puzzle = Tiles::new(2, 3, Goal::BlankFirst).unwrap();
    let tables = puzzle.pattern_database(&Setup::new()).unwrap();
    let board = puzzle.board(&[0, 2, 1, 3, 4, 5]).unwrap();
    let dead_ends = HashMap::from([(board, UNREACHABLE)]);
    assert_eq!(total(&puzzle, &dead_ends, &tables), UNREACHABLE);
}

#[test]
fn groups_that_cannot_be_are_refused_with_the_cause() {
    let (deepen, board) = (Deepen::new(), "1 2 0 3 4 5 6 7 8");
    for (name, cause) in [
        ("pdb:4-5", "the groups 4-5 have 9 tiles, but a 3x3 board has 8"),
        ("pdb:8-0", "a group of 0 tiles"),
        ("pdb:9", "a group of 9 tiles, expected 1 to 8"),
        ("pdb:4,4", "expected pdb:SIZES"),
        ("pdb:", "as in 7-8"),
        ("slopes:7-1", "at most 4 groups of at most 6"),
    ] {
        let run = deepen.run(&format!("solve tiles --goal blank-first --heuristic {name}"), board);
        assert!(run.code == Some(2) && run.err.contains(cause), "{name}: {run:?}");
    }
    let puzzle = Tiles::new(4, 4, Goal::BlankFirst).unwrap();
    let refusal = |groups: &[&[u8]]| {
        Partition::new(&puzzle, groups.iter().map(|it| it.to_vec())).unwrap_err().to_string()
    };
    assert!(refusal(&[&[1, 2], &[2]]).contains("the tile 2 twice"));
    assert!(refusal(&[&[0]]).contains("from 1 to 15") && refusal(&[&[16]]).contains("found 16"));
    let singles = Partition::of_sizes(&puzzle, &[1; 15]).unwrap();
    let error = Partitions::build(&puzzle, &[singles], &Setup::new()).unwrap_err();
    assert!(error.to_string().contains("found 15 groups"), "{error}");
}

#[test]
fn auto_uses_the_tables_that_were_built_ahead() {
    let (deepen, board) = (Deepen::new(), "8 0 6 5 4 7 2 3 1");
    let heuristic = || {
        records(&deepen.run("solve tiles --goal blank-first --format jsonl", board).success())[0]["heuristic"].clone()
    };
    assert_ne!(heuristic(), "pdb:8");
    assert_eq!(deepen.run("cache clear", "").code, Some(0));
    let built = deepen.run("cache build tiles --size 3x3", "").success();
    assert!(built.starts_with("built pdb:8: added 1 table ("), "{built}");
    assert_eq!(heuristic(), "pdb:8");
    let again = deepen
        .run("cache build tiles --goal blank-first -", format!("{board}\n0 1 2 3 4 5 6 7 8"))
        .success();
    assert!(again.starts_with("built pdb:8: added 0 tables ("), "{again}");
}

#[test]
fn building_ahead_takes_the_strongest_tables_that_fit() {
    let deepen = Deepen::new();
    let built = deepen.run("cache build tiles --memory-limit 60M", "");
    assert!(built.out.starts_with("built pdb:6-6-3: added 3 tables"), "{built:?}");
    assert!(built.err.starts_with("warning: the tables of pdb:7-8 do not fit"), "{built:?}");
    let refused = deepen.run("cache build tiles --heuristic pdb:7-8 --memory-limit 60M", "");
    assert!(refused.code == Some(3) && refused.err.contains("memory"), "{refused:?}");
}

#[test]
fn the_known_partitions_have_every_tile_once_and_fit_one_heuristic() {
    for goal in [Goal::BlankFirst, Goal::BlankLast, Goal::Snail] {
        let puzzle = Tiles::new(5, 5, goal).unwrap();
        let partitions = Partition::several(&puzzle, &[6; 4]).unwrap();
        assert!(partitions.iter().all(|it| it.groups().concat().into_iter().sorted().eq(1..25)));
        assert_eq!(
            (partitions.len(), partitions.iter().flat_map(Partition::groups).unique().count()),
            (3, 8)
        );
    }
}

#[test]
fn auto_uses_cached_groups_of_any_sizes() {
    let (deepen, board) = (Deepen::new(), "11 10 9 8 7 6 5 4 3 1 2 0");
    let solve = |options: &str| {
        let run = deepen.run(
            &format!(
                "solve tiles --goal blank-first --size 3x4 --format jsonl --threads 1 {options}"
            ),
            board,
        );
        records(&run.success()).remove(0)
    };
    deepen.run("cache build tiles --size 3x4 --heuristic pdb:3-4-4", "").success();
    let auto = solve("");
    assert_eq!(
        (&auto["heuristic"], &auto["moves"]),
        (&"pdb:cached".into(), &solve("--heuristic manhattan")["moves"])
    );
    let nodes = |name| solve(&format!("--heuristic {name} --pruning builtin"))["generated"].clone();
    assert_eq!(nodes("pdb:cached"), nodes("pdb:3-4-4"));
}
