//! `deepen list`, `generate`, `explore`, `check` and `cache`.

use std::fs;

use itertools::Itertools;

use crate::support::{Deepen, records};

#[test]
fn list_names_puzzles_heuristics_and_engines() {
    let text = Deepen::new().run("list", "").success();
    for name in ["rotation", "centre", "tiles", "linear-conflict", "gap", "hanoi", "auto", "astar"]
    {
        assert!(text.split([' ', ',', '\n']).contains(name), "{name}");
    }
}

#[test]
fn generated_instances_are_solvable_and_depend_on_the_seed_alone() {
    let deepen = Deepen::new();
    for puzzle in ["rotation", "tiles --size 2x4", "pancake --size 12", "hanoi --size 6"] {
        let generate = |options| deepen.run(&format!("generate {puzzle} {options}"), "").success();
        let instances = generate("--count 20 --seed 7");
        assert!(instances.starts_with(&generate("--count 5 --seed 7")));
        assert_ne!(instances, generate("--count 20 --seed 8"));

        let costs = |instances| {
            let answers =
                deepen.run(&format!("solve {puzzle} --format jsonl"), instances).success();
            records(&answers).iter().map(|answer| answer["cost"].as_u64().unwrap()).collect_vec()
        };
        assert_eq!(costs(instances).len(), 20);
        let walked = costs(generate("--count 20 --walk 3"));
        assert!(matches!(walked.iter().max(), Some(1..=3)), "{puzzle}: {walked:?}");
    }
}

/// These lines are a promise: users cite a seed in place of their instances.
#[test]
fn a_seed_gives_the_same_instances_in_every_release() {
    let series = [
        ("rotation", "1 2 3 3 1 3 2 1 2 3 2 1 3 2 2 3 1 2 1 2 3 1 3 1\n"),
        ("tiles", "# goal: blank-first\n15 5 10 0 12 6 4 9 1 8 13 7 11 3 14 2\n"),
        (
            "tiles --walk 40 --seed 3",
            "# goal: blank-first\n8 5 2 3 4 1 6 11 12 9 10 15 13 14 7 0\n",
        ),
        ("pancake --count 2", "5 8 1 6 10 4 7 3 9 2\n1 9 7 2 8 10 4 5 6 3\n"),
        ("hanoi", "3 4 3 2 2 1 1 2\n"),
    ];
    for (options, instances) in series {
        assert_eq!(Deepen::new().run(&format!("generate {options}"), "").success(), instances);
    }
}

/// Of the 24 stacks of four pancakes three need four flips; a blank in a corner has two moves.
#[test]
fn explore_counts_the_states_at_each_distance() {
    let deepen = Deepen::new();
    let text = deepen.run("explore pancake --size 4", "").success();
    assert_eq!(text.split_whitespace().join(" "), "depth states 0 1 1 3 2 6 3 11 4 3 total 24");
    let jsonl = deepen.run("explore tiles --size 3x3 --depth 1 --format jsonl", "").success();
    assert_eq!(jsonl, "{\"depth\":0,\"states\":1}\n{\"depth\":1,\"states\":2}\n");
}

#[test]
fn explore_keeps_its_counts_when_memory_runs_out() {
    let run = Deepen::new().run("explore tiles --depth 80 --memory-limit 2M --format jsonl", "");
    assert_eq!((run.code, run.err.as_str()), (Some(3), "error: the memory limit was reached\n"));
    assert_eq!(records(&run.out)[3]["states"], 10);
}

#[test]
fn check_starts_from_the_goals_or_from_each_instance() {
    let deepen = Deepen::new();
    let text = deepen.run("check hanoi --size 3", "").success();
    assert!(text.starts_with("explored wholly: 64 states\n") && text.ends_with("\npassed\n"));
    let text = deepen.run("check pancake -", "2 1 3\n4 2 1 3\n").success();
    let extents = text.lines().filter(|line| line.starts_with("explored")).collect_vec();
    assert_eq!(extents, ["explored wholly: 6 states", "explored wholly: 24 states"]);
    assert_eq!(deepen.run("check pancake -", "").code, Some(2));
}

#[test]
fn the_cache_is_listed_and_cleared_and_other_files_are_left() {
    let deepen = Deepen::new();
    let notes = deepen.cache.path().join("notes.txt");
    fs::write(&notes, "mine").unwrap();
    deepen.run("solve rotation samples/rotation.txt --heuristic pdb", "").success();

    let listed = deepen.run("cache list", "").success();
    let (table, summary) = listed.lines().collect_tuple().unwrap();
    assert!(table.contains("rotation") && summary.starts_with("1 table "), "{listed}");
    assert!(deepen.run("cache clear", "").success().starts_with("deleted 1 table "));
    assert!(deepen.run("cache list", "").success().starts_with("0 tables "));
    assert!(notes.exists());
}
