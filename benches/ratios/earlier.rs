//! This checkout beside that of an earlier release: build times, and then the same work.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use itertools::Itertools;
use tempfile::TempDir;
use wait4::Wait4;

use super::process::{Job, race};
use super::{Bench, MANHATTAN, row};

/// Runs a command of Cargo's in `package`, and gives the processor's seconds on all cores.
fn cargo(command: &[&str], package: &Path, target: &Path) -> f64 {
    let mut cargo = Command::new(env!("CARGO"));
    // Not `--target-dir`, which would not reach the Cargo that the tests run.
    cargo.args(command).args(["--quiet", "--offline"]).env("CARGO_TARGET_DIR", target);
    let ended = cargo.current_dir(package).stdout(Stdio::null()).spawn().unwrap().wait4().unwrap();
    assert!(ended.status.success(), "{}", package.display());
    (ended.rusage.utime + ended.rusage.stime).as_secs_f64()
}

fn build(package: &Path, target: &Path) -> f64 {
    cargo(&["build", "--release"], package, target)
}

fn build_row(work: &str, [earlier, ours]: [f64; 2]) {
    println!(
        "| {work}, processor time | {earlier:.1} s | {ours:.1} s | {:.2}× | |",
        earlier / ours
    );
}

/// A user's crate whose program is an `example` of `checkout`, and the seconds of its clean build.
fn users_crate(checkout: &Path, example: &str, features: &str) -> (TempDir, f64) {
    let folder = TempDir::new().unwrap();
    let manifest = format!(
        "[package]\nname = '{example}'\nedition = '2024'\n[dependencies]\n\
         deepen = {{ path = '{}'{features} }}\n",
        checkout.display()
    );
    let program = checkout.join(format!("examples/{example}.rs"));
    fs::create_dir(folder.path().join("src")).unwrap();
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    fs::copy(checkout.join("Cargo.lock"), folder.path().join("Cargo.lock")).unwrap();
    fs::copy(program, folder.path().join("src/main.rs")).unwrap();
    let seconds = build(folder.path(), &folder.path().join("target"));
    (folder, seconds)
}

/// The seconds to rebuild after a change to one line of the puzzle.
fn rebuild(tutorial: &Path, round: usize) -> f64 {
    let source = tutorial.join("src/main.rs");
    let [old, new] = [round, round + 1].map(|round| format!(".div_ceil({})", 2 + round));
    let text = fs::read_to_string(&source).unwrap();
    assert!(text.contains(&old));
    fs::write(source, text.replace(&old, &new)).unwrap();
    build(tutorial, &tutorial.join("target"))
}

fn make_incremental(tutorial: &Path) {
    let manifest = tutorial.join("Cargo.toml");
    let profile = "[profile.release.package.top-spin]\nincremental = true\n";
    fs::write(&manifest, fs::read_to_string(&manifest).unwrap() + profile).unwrap();
    build(tutorial, &tutorial.join("target"));
}

fn rebuild_row(work: &str, tutorials: &[TempDir; 2], rounds: Range<usize>) {
    let rounds = rounds.map(|round| tutorials.each_ref().map(|it| rebuild(it.path(), round)));
    let rounds = rounds.collect_vec();
    let median = |at: usize| rounds.iter().map(|round| round[at]).sorted_by(f64::total_cmp).nth(1);
    build_row(work, [0, 1].map(|at| median(at).unwrap()));
}

impl Bench {
    pub fn earlier(&self) {
        let Some(earlier) = std::env::var_os("DEEPEN_EARLIER") else {
            return println!("| beside an earlier release: DEEPEN_EARLIER is not set | | | | |");
        };
        let checkouts = [fs::canonicalize(earlier).unwrap(), env!("CARGO_MANIFEST_DIR").into()];
        let targets = [(); 2].map(|()| TempDir::new().unwrap());
        build_row("a clean build", [0, 1].map(|at| build(&checkouts[at], targets[at].path())));
        let test = |checkout: &PathBuf| cargo(&["test"], checkout, TempDir::new().unwrap().path());
        build_row("a first `cargo test`", checkouts.each_ref().map(test));

        let bridges = checkouts.each_ref().map(|it| users_crate(it, "bridge", "").1);
        build_row("a crate with the example `bridge`", bridges);
        let features = ", default-features = false, features = ['cli']";
        let tutorials = checkouts.each_ref().map(|it| users_crate(it, "top-spin", features));
        build_row("the tutorial's crate", tutorials.each_ref().map(|(_, seconds)| *seconds));
        let tutorials = tutorials.map(|(folder, _)| folder);
        rebuild_row("the tutorial's crate after an edit", &tutorials, 0..3);
        for tutorial in &tutorials {
            make_incremental(tutorial.path());
        }
        rebuild_row("the same, both incremental", &tutorials, 3..6);

        self.same_work(&targets.each_ref().map(|target| target.path().join("release/deepen")));
    }

    fn same_work(&self, programs: &[PathBuf; 2]) {
        let compare =
            |work: &str, rounds, arguments: &str, input: &Path, cache: Option<&TempDir>| {
                let job = |program: &PathBuf| {
                    let job = Job::deepen(arguments, input).by(program);
                    cache.into_iter().fold(job, Job::with_cache)
                };
                let [earlier, ours] = race(rounds, &programs.each_ref().map(job));
                assert!(earlier.digest() == ours.digest(), "{work}");
                row(work, &earlier, 1.0, &ours);
            };
        for (count, rounds) in [(30, 31), (1000, 31), (1_000_000, 11)] {
            let input = self.generate("rotation", count);
            compare(&format!("{count} balanced boards"), rounds, "solve rotation", &input, None);
        }
        compare("1000 skewed boards", 31, "solve rotation", &self.skewed(1000), None);
        for (engine, count) in [("ida", 200), ("astar", 200), ("bfs", 5)] {
            let arguments =
                format!("solve rotation --engine {engine} --heuristic centre --threads 1");
            compare(engine, 5, &arguments, &self.generate("rotation", count), None);
        }

        let (boards, cache) = (self.fifteens(), TempDir::new().unwrap());
        let manhattan = MANHATTAN.trim_end_matches(" --format jsonl");
        for (options, boards) in [
            ("--pruning builtin --threads 1", &boards[..30]),
            ("--pruning learned --threads 1", &boards[..30]),
            ("--pruning builtin --threads 2", &boards[70..71]),
        ] {
            let arguments = format!("{manhattan} {options}");
            compare(&format!("Manhattan, `{options}`"), 3, &arguments, &self.file_of(boards), None);
        }
        compare(
            "100 15-puzzles, empty cache",
            3,
            "solve tiles --goal blank-first",
            &self.file_of(&boards),
            None,
        );
        compare(
            "the same, cached",
            7,
            "solve tiles --goal blank-first",
            &self.file_of(&boards),
            Some(&cache),
        );

        let stacks = self.generate("pancake --size 40", 100);
        compare("100 stacks of 40 pancakes", 3, "solve pancake", &stacks, None);
        let towers = (1..=15).map(|discs| "1 ".repeat(discs)).join("\n");
        compare("Hanoi towers of 1 to 15", 1, "solve hanoi", &self.file("towers", &towers), None);
        for (name, rounds) in [("hanoi_4p_12d", 1), ("rubik2Sticker", 3), ("topspin_12_4", 5)] {
            let path = Path::new("../shared/data/psvn").join(name);
            let arguments = format!("solve {}", path.with_extension("psvn").display());
            compare(name, rounds, &arguments, &path.with_extension("in"), None);
        }
    }
}
