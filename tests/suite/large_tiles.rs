//! Boards of over 25 cells, and heavy tiles.

use deepen::catalog::{Catalog, Strategy};
use deepen::check::Scope;
use deepen::notation::Options;
use deepen::setup::Setup;
use deepen::{Cost, Limits};
use itertools::{Itertools, iproduct};
use pathfinding::prelude::dijkstra_all;

use crate::support::{Deepen, records};

/// The boards one move from a board of 3×3, each with the number of the tile that moves.
fn slides(board: &[u8; 9]) -> Vec<([u8; 9], Cost)> {
    let blank = board.iter().position(|&tile| tile == 0).unwrap();
    let is_beside =
        |&cell: &usize| (cell / 3).abs_diff(blank / 3) + (cell % 3).abs_diff(blank % 3) == 1;
    let slide = |cell: usize| {
        let mut after = *board;
        after.swap(cell, blank);
        (after, board[cell].into())
    };
    (0..9).filter(is_beside).map(slide).collect()
}

#[test]
fn heavy_eight_puzzles_cost_what_dijkstra_says() {
    let costs = dijkstra_all(&[0, 1, 2, 3, 4, 5, 6, 7, 8], slides);
    let solver = Catalog::builtin().open("tiles", &Options::new().with("costs", "heavy")).unwrap();
    let (limits, setup) = (Limits::new(), Setup::new());
    let strategies =
        iproduct!(["ida", "astar"], ["manhattan", "linear-conflict", "pdb", "pdb:2-6"]);
    let strategies =
        strategies.chain([("auto", "auto"), ("bae", "auto"), ("nbs", "manhattan")]).collect_vec();
    for (board, (_, cost)) in costs.iter().sorted().step_by(9000) {
        let instance = solver.parse(&board.iter().join(" ")).unwrap();
        for &(engine, heuristic) in &strategies {
            let strategy = Strategy::new().with_engine(engine).with_heuristic(heuristic);
            let answer = instance.solve(&strategy, &limits, &setup).unwrap();
            assert_eq!(
                (answer.cost(), answer.verify().ok()),
                (Some(*cost), Some(())),
                "{board:?} {strategy:?}"
            );
        }
    }
}

#[test]
fn the_heuristics_keep_their_contracts() {
    for (size, goal, costs) in
        [("2x4", "snail", "heavy"), ("3x3", "blank-last", "heavy"), ("2x13", "blank-last", "unit")]
    {
        let options = Options::new().with_size(size).with_goal(goal).with("costs", costs);
        let solver = Catalog::builtin().open("tiles", &options).unwrap();
        solver.check(&Scope::new().with_states(21_000), &Setup::new()).unwrap().assert_passed();
    }
}

/// The solved board of this `side`, after the blank has gone right and then down.
fn two_moves_away(side: usize) -> String {
    let mut tiles = (0..side * side).collect_vec();
    tiles.swap(0, 1);
    tiles.swap(1, side + 1);
    tiles.chunks(side).map(|row| row.iter().join(" ")).join("\n") + "\n"
}

#[test]
fn one_file_may_hold_boards_of_every_side() {
    let file = [6, 3, 5, 7, 4].map(two_moves_away).concat();
    // In rows, its first two would be a whole 4×4 board.
    let file = file + &two_moves_away(8).replace('\n', " ");
    for options in ["", "--engine bae", "--engine astar --heuristic manhattan"] {
        assert_eq!(
            Deepen::new()
                .run(&format!("solve tiles --goal blank-first {options}"), &file)
                .success(),
            "2: U L\n".repeat(6)
        );
    }
    let run = Deepen::new()
        .run("solve tiles --goal blank-first --heuristic slopes:6-6-3", two_moves_away(6));
    assert!(run.code == Some(2) && run.err.contains("linear-conflict"), "{run:?}");
}

#[test]
fn the_guide_shortens_a_beams_solutions_and_is_its_default() {
    let deepen = Deepen::new();
    let boards = deepen.run("generate tiles --size 6x6 --count 4 --seed 9", "").success();
    let [guided, conflicts] = ["auto", "linear-conflict"].map(|heuristic| {
        let run =
            deepen.run(&format!("solve tiles --engine beam:1000 --heuristic {heuristic}"), &boards);
        run.success()
            .lines()
            .map(|line| line.split(':').next().unwrap().parse::<u32>().unwrap())
            .sum::<u32>()
    });
    assert!(guided < conflicts, "{guided} against {conflicts}");
}

#[test]
fn beams_on_heavy_boards_follow_the_guide_from_25_cells() {
    let deepen = Deepen::new();
    let boards = deepen.run("generate tiles --size 5x5 --count 2 --seed 9", "").success();
    let [default, guided] = ["auto", "guided"].map(|heuristic| {
        let options = format!("--costs heavy --engine beam:1000 --heuristic {heuristic}");
        deepen.run(&format!("solve tiles {options}"), &boards).success()
    });
    assert_eq!(default, guided);
}

#[test]
fn anytime_shows_its_solutions_and_ends_with_the_best_and_a_bound() {
    let deepen = Deepen::new();
    let board = deepen.run("generate tiles --size 6x6", "").success();
    let run = deepen.run("solve tiles --engine anytime --heuristic linear-conflict --node-limit 3000000 --format jsonl", &board);
    let record = &records(&run.out)[0];
    let costs = record["improvements"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["cost"].as_f64().unwrap())
        .collect_vec();
    let [cost, bound, factor] =
        ["cost", "lower_bound", "suboptimality"].map(|name| record[name].as_f64().unwrap());
    assert!(run.code == Some(0) && record["outcome"] == "solved", "{run:?}");
    assert!(costs.len() > 1 && costs.is_sorted_by(|a, b| a > b) && costs.last() == Some(&cost));
    assert!((0.0..0.001).contains(&(factor - cost / bound)));
    assert_eq!(
        run.err.lines().filter(|line| line.starts_with("instance 1: cost ")).count(),
        costs.len()
    );

    let run = deepen.run("solve tiles --node-limit 1000", &board);
    assert!(run.code == Some(3) && run.err.contains("--engine anytime"), "{run:?}");
}

#[test]
fn easy_large_boards_build_no_large_table() {
    let deepen = Deepen::new();
    let boards = deepen.run("generate tiles --size 5x5 --walk 36 --count 9", "").success();
    let plain =
        deepen.run("solve tiles --heuristic manhattan --pruning builtin", &boards).success();
    assert_eq!(deepen.run("solve tiles", &boards).success(), plain);
    assert_eq!(std::fs::read_dir(deepen.cache.path()).unwrap().count(), 0);
}

#[test]
fn only_small_boards_have_the_revised_pdb() {
    let boards = [3, 6].map(two_moves_away).concat();
    let options =
        "--goal blank-first --heuristic pdb --node-limit 0 --memory-limit 1M --format jsonl";
    let runs = records(&Deepen::new().run(&format!("solve tiles {options}"), boards).out);
    assert_eq!(runs[0]["revisions"]["heuristic pdb"], 2);
    assert!(runs[1]["heuristic"] == "pdb" && runs[1]["revisions"].is_null(), "{runs:?}");
}
