//! A tile board that is read needs its goal, from a flag or from its file.

use std::fs;

use deepen::Puzzle;
use deepen::notation;
use deepen::puzzles::tiles::{Goal, Tiles};

use crate::support::{Deepen, Run, records};

/// The blank goes right twice to reach the last cell.
const BOARD: &str = "1 2 3 4 5 6 0 7 8\n";
const ANSWER: &str = "2: R R\n";
/// The boards of the stored samples.
const STORED: &str = "1 2 5 3 4 0 6 7 8\n3 1 2 6 4 5 0 7 8\n";

#[track_caller]
fn assert_refused(run: &Run, parts: &[&str]) {
    let has_parts = parts.iter().all(|part| run.err.contains(part));
    assert!(run.code == Some(2) && run.out.is_empty() && has_parts, "{run:?}");
}

#[test]
fn every_command_refuses_a_board_without_a_goal() {
    for command in ["solve", "trace", "compare", "check", "explore", "cache build"] {
        let run = Deepen::new().run(&format!("{command} tiles -"), format!("# mine\n{BOARD}"));
        assert_refused(&run, &["<stdin>:2:", "--goal blank-last", "--goal blank-first", "7 8 ."]);
    }
}

#[test]
fn a_line_of_the_file_stands_for_the_flag() {
    let deepen = Deepen::new();
    for line in [
        "# goal: blank-last",
        "#GOAL : Blank-Last  # as on the toy",
        "\u{feff}\"# goal: blank-last\",,,,",
        "Goal = blank-last (the usual)",
        "# goal: 1 2 3 / 4 5 6 / 7 8 0",
        "# goal: 1 2 3 4 5 6 7 8 0",
        "1\n# goal: blank-last\n3",
    ] {
        for flag in ["", "--goal blank-last", "--goal 1,2,3,4,5,6,7,8,0"] {
            let run = deepen.run(&format!("solve tiles {flag}"), format!("{line}\n{BOARD}"));
            assert_eq!(run.success(), ANSWER, "{line} {flag}");
        }
    }
    let below_goal = format!("# goal: blank-last\nmy boards 1 2 3 4 5\n{BOARD}");
    assert_eq!(deepen.run("solve tiles --skip-lines 2", below_goal).success(), ANSWER);
}

#[test]
fn a_goal_that_is_contradicted_or_misplaced_is_an_error_at_its_line() {
    let run = |flag: &str, top: &str| {
        Deepen::new().run(&format!("solve tiles {flag}"), format!("{top}\n{BOARD}"))
    };
    assert_refused(&run("--goal snail", "\n# goal: blank-last\n"), &[":2:", "blank-last", "snail"]);
    assert_refused(&run("", "# goal: blanklast\n"), &[":1:", "no goal \"blanklast\""]);
    assert_refused(&run("", "# goal: 1 2 3 0"), &[":1:", "this board has 9"]);
    assert_refused(&run("", "# goal: snail\n# goal: blank-last"), &[":2:", "than on line 1"]);
    assert_refused(&run("--goal snail", "1 2 3\n# goal: blank-last"), &[":2:", "inside a board"]);
    let late = Deepen::new().run("solve tiles --goal blank-last", format!("{BOARD}# goal: snail"));
    assert!(late.code == Some(2) && late.err.contains(":2: found no board below"), "{late:?}");
}

#[test]
fn a_goal_holds_until_the_next_one_or_the_end_of_its_file() {
    let deepen = Deepen::new();
    let (first, last) =
        ("# goal: blank-first\n1 0 2 3 4 5 6 7 8\n", format!("# goal: blank-last\n{BOARD}"));
    let joined = [first, &last, BOARD].concat();
    assert_eq!(deepen.run("solve tiles", &joined).success(), ["1: L\n", ANSWER, ANSWER].concat());
    assert_refused(&deepen.run("compare tiles -", &joined), &["blank-first and blank-last"]);

    let file = deepen.cache.path().join("last.txt");
    fs::write(&file, last).unwrap();
    let run = deepen.run(&format!("solve tiles {} -", file.display()), BOARD);
    assert!(run.code == Some(2) && run.out == ANSWER && run.err.contains("<stdin>:1:"), "{run:?}");
}

#[test]
fn generated_boards_carry_their_goal() {
    let deepen = Deepen::new();
    for (size, goal) in [("3x3", "snail"), ("6x6", "blank-last"), ("2x3", "5,4,3,0,1,2")] {
        let file = deepen
            .run(&format!("generate tiles --size {size} --goal {goal} --walk 1"), "")
            .success();
        assert!(file.starts_with(&format!("# goal: {goal}\n")), "{file}");
        let answer = deepen.run(&format!("solve tiles --size {size}"), file).success();
        assert!(answer.starts_with("1: "), "{answer}");
    }
}

#[test]
fn the_rust_interface_has_a_default_and_follows_a_stated_goal() {
    let puzzle = Tiles::new(3, 3, Goal::default()).unwrap();
    for text in ["0 1 2 3 4 5 6 7 8", "# goal: blank-last\n1 2 3 4 5 6 7 8 0"] {
        let (puzzle, board) = notation::parse(&puzzle, text).unwrap();
        assert!(puzzle.is_goal(&board), "{text}");
    }
}

#[test]
fn a_stored_experiment_resumes_however_its_goal_is_said() {
    for sample in ["runs-1-tiles.jsonl", "runs-1-tiles-with-goal.jsonl"] {
        let deepen = Deepen::new();
        let runs = deepen.cache.path().join("runs.jsonl");
        fs::copy(format!("{}/tests/formats/{sample}", env!("CARGO_MANIFEST_DIR")), &runs).unwrap();
        let compare = |options: &str, top: &str| {
            let shared =
                format!("--heuristics manhattan --node-limit 5000 --out {}", runs.display());
            deepen.run(&format!("compare tiles - {options} {shared}"), [top, STORED].concat())
        };
        let by_flag = compare("--goal blank-first --engines ida,astar", "");
        assert!(by_flag.code == Some(0) && by_flag.err.contains("2 of 4 runs"), "{by_flag:?}");
        let by_line = compare("--engines ida,astar,bfs", "# goal: blank-first\n");
        assert!(by_line.code == Some(0) && by_line.err.contains("4 of 6 runs"), "{by_line:?}");
        assert_refused(&compare("--engines ida", "# goal: blank-last\n"), &["differ in: goal"]);
        let report = deepen.run_on("report", &runs).success();
        assert!(report.starts_with("tiles: 3 contenders on 2 instances\n"), "{report}");
    }
}

#[test]
fn records_tell_goals_apart_however_they_are_said() {
    let digest = |flag: &str, top: &str| {
        let run =
            Deepen::new().run(&format!("solve tiles --format jsonl {flag}"), [top, BOARD].concat());
        records(&run.out)[0]["digest"].clone()
    };
    assert_eq!(digest("--goal blank-last", ""), digest("", "# goal: blank-last\n"));
    assert_ne!(digest("", "# goal: blank-first\n"), digest("", "# goal: blank-last\n"));
}
