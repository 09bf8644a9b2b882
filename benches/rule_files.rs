//! Rule files: nodes a second beside the built-in puzzles, and the time of the whole command.
//!
//! `cargo bench --bench rule_files [-- nodes | process]`. With `--test`, each part runs once, small.

#[path = "../tests/suite/rule_files/texts.rs"]
#[expect(dead_code, reason = "the tests use more of the puzzles")]
mod texts;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use deepen::Limits;
use deepen::catalog::{Catalog, Solver, Strategy};
use deepen::limits::Cores;
use deepen::notation::Options;
use deepen::setup::Setup;
use itertools::Itertools;

fn main() {
    let has = |flag: &str| std::env::args().any(|argument| argument == flag);
    let full = has("--bench") && !has("--test");
    let folder = tempfile::tempdir().expect("a temporary folder");
    if !has("process") {
        node_rates(folder.path(), full);
    }
    if !has("nodes") {
        whole_processes(folder.path(), full);
    }
}

fn write(folder: &Path, name: &str, text: &str) -> String {
    let path = folder.join(name);
    fs::write(&path, text).expect("a writable folder");
    path.display().to_string()
}

fn open(puzzle: &str) -> Solver {
    Catalog::builtin().open(puzzle, &Options::new()).expect("a valid puzzle")
}

/// IDA* on one thread. Without a heuristic both sides search alike, so that row times the rules.
fn node_rates(folder: &Path, full: bool) {
    let (nodes, rounds, tables) =
        if full { (10_000_000, 3, "pdb-medium") } else { (10_000, 1, "pdb-small") };
    println!("| Puzzle | Heuristics | Built-in, M nodes/s | Rule file, M nodes/s | Ratio |");
    println!("|---|---|---|---|---|");
    let cases = [("tiles", texts::tiles(4), "manhattan"), ("pancake", texts::pancakes(15), "gap")];
    for (name, rules, own) in cases {
        let solvers = [open(name), open(&write(folder, &format!("{name}.psvn"), &rules))];
        let draw = |index| solvers[1].generate(1, index, None).expect("an instance").text();
        let instances = (0..1000).map(draw).collect_vec();
        for heuristics in [["zero", "zero"], [own, tables]] {
            let mut best = [0.0_f64; 2];
            for side in (0..2).cycle().take(2 * rounds) {
                let rate = rate(&solvers[side], heuristics[side], &instances, nodes);
                best[side] = best[side].max(rate / 1e6);
            }
            let ([built_in, rules], heuristics) = (best, heuristics.iter().dedup().join(", "));
            let ratio = built_in / rules;
            println!("| {name} | {heuristics} | {built_in:.0} | {rules:.0} | {ratio:.1} |");
        }
    }
    println!();
}

/// Nodes a second over the first `nodes` of the `instances`, set-up left out.
fn rate(solver: &Solver, heuristic: &str, instances: &[String], nodes: u64) -> f64 {
    let strategy =
        Strategy::new().with_engine("ida").with_heuristic(heuristic).with_pruning("learned");
    let (mut generated, mut seconds, setup) = (0, 0.0, Setup::new());
    for text in instances {
        let limits = Limits::new().with_cores(Cores::new(1)).with_nodes(nodes - generated);
        let instance = solver.parse(text).expect("a valid instance");
        let answer = instance.solve(&strategy, &limits, &setup).expect("a valid strategy");
        generated += answer.statistics().generated();
        seconds += answer.statistics().time().as_secs_f64();
        if generated >= nodes {
            break;
        }
    }
    generated as f64 / seconds
}

/// `deepen solve` under default settings, from an empty cache.
fn whole_processes(folder: &Path, full: bool) {
    println!("| Rule file | Instances | Seconds |\n|---|---|---|");
    let shared = fs::read_dir("../shared/data/psvn").into_iter().flatten().flatten();
    let shared =
        shared.map(|file| file.path()).filter(|path| path.extension() == Some("psvn".as_ref()));
    for rules in shared.sorted().take(if full { usize::MAX } else { 1 }) {
        let known = fs::read_to_string(rules.with_extension("costs")).expect("the known costs");
        let costs = time_solving(&rules, &rules.with_extension("in"), folder);
        assert_eq!(costs, known.lines().collect_vec(), "{}", rules.display());
    }

    // The rules, the length of the scrambles, and the built-in puzzle that checks the costs.
    let (pancakes, turns, slides) = if full { (None, 8, None) } else { (Some(4), 3, Some(10)) };
    let cases = [
        ("pancakes-15", texts::pancakes(15), pancakes, Some("pancake")),
        ("tiles-4x4", texts::tiles(4), slides, Some("tiles")),
        ("cube-3x3x3", texts::cube(), Some(turns), None),
    ];
    for (name, rules, walk, built_in) in cases {
        let rules = write(folder, &format!("{name}.psvn"), &rules);
        let solver = open(&rules);
        let draw = |index| solver.generate(1, index, walk).expect("an instance").text();
        let instances = write(folder, &format!("{name}.in"), &(0..5).map(draw).join("\n"));
        let costs = time_solving(rules.as_ref(), instances.as_ref(), folder);
        if let Some(built_in) = built_in {
            assert_eq!(costs, solve(built_in.as_ref(), instances.as_ref(), folder), "{name}");
        }
        let is_within_walk = |cost: &String| {
            cost.parse().is_ok_and(|cost: u64| walk.is_none_or(|walk| cost <= walk))
        };
        assert!(costs.iter().all(is_within_walk), "{name}: {costs:?}");
    }
}

fn time_solving(rules: &Path, instances: &Path, folder: &Path) -> Vec<String> {
    let started = Instant::now();
    let costs = solve(rules, instances, folder);
    let (name, seconds) = (rules.file_stem().unwrap_or_default(), started.elapsed().as_secs_f64());
    println!("| {} | {} | {seconds:.2} |", name.display(), costs.len());
    costs
}

/// Each instance's cost, or else its outcome.
fn solve(puzzle: &Path, instances: &Path, folder: &Path) -> Vec<String> {
    let cache = tempfile::tempdir_in(folder).expect("a temporary folder");
    let mut command = Command::new(env!("CARGO_BIN_EXE_deepen"));
    command.arg("solve").args([puzzle, instances]).args(["--format", "jsonl"]);
    if puzzle == "tiles" {
        command.args(["--goal", "blank-first"]);
    }
    let output = command.env("DEEPEN_CACHE", cache.path()).output().expect("the command starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let cost = |line| {
        let record: serde_json::Value = serde_json::from_str(line).expect("a record");
        let outcome = record["outcome"].as_str().expect("an outcome");
        record["cost"].as_u64().map_or(outcome.to_owned(), |cost| cost.to_string())
    };
    String::from_utf8_lossy(&output.stdout).lines().map(cost).collect()
}
