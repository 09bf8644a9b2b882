//! `deepen solve`: options, formats and exit codes.

use itertools::Itertools;
use serde_json::json;

use crate::support::{Deepen, records};

/// The answers to `samples/rotation.txt`, found by exhaustive search with another program.
const SAMPLE_ANSWERS: &str = "HFFHBBC\n2\nAABBBCCG\n3\nAAEEHEGGAAC\n3\n";

const EASY_TILES: &str = "1 2 5 3 4 0 6 7 8\n";
/// Needs 31 moves, in 40 ways (Reinefeld, 1993).
const HARDEST_TILES: &str = "8 0 6 5 4 7 2 3 1\n";

#[test]
fn files_and_standard_input_are_solved_in_order() {
    let solved = "1 ".repeat(24);
    let run =
        Deepen::new().run("solve rotation samples/rotation.txt - samples/rotation.txt", solved);
    assert_eq!(run.success(), format!("{SAMPLE_ANSWERS}No moves needed\n1\n{SAMPLE_ANSWERS}"));
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let deepen = Deepen::new();
    let boards = deepen.run("generate rotation --count 30000 --seed 1", "").success();
    let alone = deepen.run("solve rotation --threads 1", &boards).success();
    assert_eq!(alone.lines().count(), 60_000);
    assert!(alone == deepen.run("solve rotation --threads 5", &boards).success());
}

#[test]
fn records_have_the_fields_of_their_outcome() {
    let input = [EASY_TILES, "0 2 1 3 4 5 6 7 8\n", HARDEST_TILES].concat();
    let options = "--engine ida --heuristic manhattan --pruning builtin --node-limit 100";
    let run = Deepen::new()
        .run(&format!("solve tiles --goal blank-first --format jsonl {options}"), input);
    assert_eq!(run.code, Some(3));
    let [solved, unsolvable, stopped] = &records(&run.out)[..] else { panic!("{}", run.out) };

    let expected = json!({
        "schema": 1, "puzzle": "tiles", "instance": 1, "engine": "ida", "heuristic": "manhattan",
        "pruning": "builtin", "outcome": "solved", "cost": 3, "moves": ["U", "L", "L"],
        "expanded": 3, "generated": 3,
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&solved[field], value, "{field}");
    }
    assert!(["seconds", "setup_seconds", "peak_bytes"].iter().all(|&key| solved[key].is_number()));

    assert_eq!(
        (&unsolvable["instance"], &unsolvable["outcome"]),
        (&json!(2), &json!("unsolvable"))
    );
    assert_eq!((&stopped["outcome"], &stopped["reason"]), (&json!("stopped"), &json!("nodes")));
    // 21 is the board's Manhattan distance.
    assert!((21..=31).contains(&stopped["lower_bound"].as_u64().unwrap()));
    assert_eq!((unsolvable.get("cost"), stopped.get("cost")), (None, None));
}

#[test]
fn a_stopped_instance_keeps_its_place() {
    let limits =
        [("time-limit 20ms", "time"), ("node-limit 99", "node"), ("depth-limit 5", "depth")];
    for (limit, name) in limits {
        let command = format!(
            "solve tiles --goal blank-first --engine ida --heuristic zero --pruning none --{limit}"
        );
        let run = Deepen::new().run(&command, [HARDEST_TILES, "0 1 2 3 4 5 6 7 8"].concat());
        let (stopped, next) = run.out.lines().collect_tuple().unwrap();
        assert!(stopped.starts_with(&format!("stopped: the {name} limit")), "{stopped}");
        assert_eq!((next, run.code), ("0: no moves needed", Some(3)));
    }
}

#[test]
fn an_instance_that_fits_in_memory_alone_is_solved_in_company() {
    let deepen = Deepen::new();
    let bfs = "solve tiles --goal blank-first --engine bfs --format jsonl";
    let fits = |kibibytes: &u64| {
        deepen.run(&format!("{bfs} --memory-limit {kibibytes}K"), HARDEST_TILES).code == Some(0)
    };
    let limit = (2..40).map(|step| step * 2048).find(fits).unwrap();
    let crowded = format!("{bfs} --memory-limit {limit}K --threads 4");
    let answers = records(&deepen.run(&crowded, HARDEST_TILES.repeat(4)).success());
    assert_eq!(answers.iter().map(|answer| &answer["cost"]).collect_vec(), [31; 4]);
}

#[test]
fn unsolvable_is_an_answer_and_the_hint_comes_once() {
    let deepen = Deepen::new();
    let boards = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n".repeat(3);
    let run = deepen.run("solve tiles --goal blank-first", &boards);
    assert_eq!((run.code, run.out), (Some(0), "unsolvable\n".repeat(3)));
    assert_eq!(run.err.matches("--goal blank-last").count(), 1);
    assert_eq!(deepen.run("solve tiles --goal blank-last", boards).success(), "1: R\n".repeat(3));
}

#[test]
fn all_gives_every_optimal_solution_in_order() {
    let deepen = Deepen::new();
    let text = deepen
        .run("solve tiles --goal blank-first --all", [HARDEST_TILES, EASY_TILES].concat())
        .success();
    let (hardest, easy) = text.split_once("\n\n").unwrap();
    let in_move_order = |line: &str| line.chars().filter_map(|mv| "ULRD".find(mv)).collect_vec();
    let solutions = hardest.lines().map(in_move_order).collect_vec();
    assert_eq!(solutions.iter().map(Vec::len).collect_vec(), [31; 40]);
    assert!(solutions.is_sorted_by(|a, b| a < b));
    assert_eq!(easy, "3: U L L\n");
    let jsonl =
        deepen.run("solve tiles --goal blank-first --all --format jsonl", HARDEST_TILES).success();
    assert_eq!(records(&jsonl).len(), 40);
}

#[test]
fn a_weighted_answer_states_its_bound() {
    let deepen = Deepen::new();
    let text =
        deepen.run("solve tiles --goal blank-first --engine wastar:1.5", EASY_TILES).success();
    assert_eq!(text, "3: U L L  # at most 1.5 times the least cost\n");
    let jsonl = deepen
        .run("solve tiles --goal blank-first --engine wastar:1.5 --format jsonl", EASY_TILES)
        .success();
    assert_eq!(records(&jsonl)[0]["suboptimality"], 1.5);
}

#[test]
fn show_draws_every_step() {
    let shown =
        Deepen::new().run("solve tiles --goal blank-first --size 2x2 --show", "1 0 2 3").success();
    assert_eq!(shown, "1: L\n\nstart\n1 .\n2 3\n\nmove 1: L\n. 1\n2 3\n\n");
}

#[test]
fn earlier_answers_are_out_before_an_input_error() {
    let deepen = Deepen::new();
    let run = deepen.run(
        "solve tiles --goal blank-first",
        EASY_TILES.repeat(9000) + "1 2 5 3 4 0 6 7 7\n" + EASY_TILES,
    );
    assert!(run.out == "3: U L L\n".repeat(9000));
    assert!(run.err.starts_with("error: <stdin>:9001: "), "{}", run.err);
    assert_eq!(run.code, Some(2));

    let run = deepen.run("solve rotation samples/rotation.txt missing.txt", "");
    assert_eq!((run.code, run.out.as_str()), (Some(2), SAMPLE_ANSWERS));
    assert!(run.err.starts_with("error: missing.txt: "), "{}", run.err);
}

#[test]
fn a_size_that_is_given_is_required() {
    for (puzzle, instance) in [("pancake --size 4", "1 3 2"), ("hanoi --size 2", "1 1 1")] {
        let run = Deepen::new().run(&format!("solve {puzzle}"), instance);
        assert_eq!(run.code, Some(2));
        assert!(run.err.starts_with("error: <stdin>:1: found 3 "), "{}", run.err);
    }
}

#[test]
fn bad_usage_is_named_before_any_input_is_read() {
    let mistakes = [
        ("solve chess", "rotation"),
        ("solve missing.psvn", "missing.psvn"),
        ("solve rotation samples", "directory"),
        ("solve rotation --engine dfs", "astar"),
        ("solve rotation --heuristic gap", "centre"),
        ("solve rotation --pruning some", "learned"),
        ("solve rotation --size 3", "--size"),
        ("solve tiles --size 9x9", "64"),
        ("solve tiles --engine wastar:2 --tie-break first", "any"),
        ("solve tiles --threads 0", "from 1"),
        ("solve tiles --time-limit 5", "10s"),
        ("solve tiles --memory-limit lots", "512M"),
        ("solve tiles --show --format jsonl", "--show"),
        ("unsolve", "Usage"),
    ];
    for (command, advice) in mistakes {
        let run = Deepen::new().run(command, "");
        assert_eq!((run.code, run.out.as_str()), (Some(2), ""), "{command}");
        assert!(run.err.starts_with("error: ") && run.err.contains(advice), "{}", run.err);
    }
}

#[test]
fn the_engines_of_pathfinding_keep_to_a_depth_limit() {
    for engine in ["ida", "astar", "bfs"] {
        let solve = |depth| {
            let options = format!("--engine pathfinding-{engine} --depth-limit {depth}");
            Deepen::new().run(&format!("solve pancake {options}"), "1 3 2")
        };
        assert!(solve(2).out.starts_with("stopped: the depth limit"), "{engine}");
        assert!(solve(3).success().starts_with("3: "), "{engine}");
    }
}
