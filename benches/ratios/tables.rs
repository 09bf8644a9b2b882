//! Large tables, and those of puzzles that users bring.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use tempfile::TempDir;

use super::process::{Job, Run, race};
use super::{Bench, row, top_spin};

const DATA: &str = "../shared/data";

fn data(name: &str) -> PathBuf {
    Path::new(DATA).join(name)
}

fn numbers(name: &str) -> Vec<u64> {
    std::fs::read_to_string(data(name)).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

fn alone(work: &str, run: &Run) {
    println!("| {work} | | {:.3} s | | {:.0} MiB |", run.seconds, run.mebibytes);
}

/// The `deepen` command of the earlier release, which must be built already.
fn earlier() -> Option<PathBuf> {
    let program = Path::new(&std::env::var_os("DEEPEN_EARLIER")?).join("target/release/deepen");
    assert!(program.exists(), "build {} first", program.display());
    Some(program)
}

impl Bench {
    fn has_data(&self) -> bool {
        self.full && Path::new(DATA).exists()
    }

    fn build_tables(&self, arguments: &str, cache: &TempDir) -> Run {
        Job::deepen(&format!("cache build {arguments}"), &self.file("nothing", ""))
            .with_cache(cache)
            .run()
    }

    pub fn fifteen(&self) {
        let (boards, cache) = (self.fifteens(), TempDir::new().unwrap());
        let heuristic = self.size("pdb:7-8", "pdb:5-5-5");
        alone(
            &format!("building `{heuristic}`"),
            &self.build_tables(&format!("tiles --heuristic {heuristic}"), &cache),
        );
        let ours = format!("solve tiles --goal blank-first --heuristic {heuristic} --format jsonl");
        let jobs = [
            Job::baseline("loop", &self.file_of(&boards[..40])),
            Job::deepen(&ours, &self.file_of(&boards)).with_cache(&cache),
        ];
        jobs[1].run();
        let [theirs, ours] = race(self.size(7, 1), &jobs);
        assert!(ours.field("cost")[..40] == theirs.numbers());
        let nodes =
            |boards: &[(u64, String)]| boards.iter().map(|board| board.0).sum::<u64>() as f64;
        let mean = ours.field("generated").iter().sum::<u64>() / 100;
        row(
            &format!("100 15-puzzles with it, {mean} nodes each (baseline scaled from 40)"),
            &theirs,
            nodes(&boards) / nodes(&boards[..40]),
            &ours,
        );
    }

    pub fn twenty_four(&self) {
        let Some(earlier) = earlier().filter(|_| self.has_data()) else {
            return println!("| the 24-puzzle: needs DEEPEN_EARLIER and the data | | | | |");
        };
        let boards = std::fs::read_to_string(data("tiles/korf-felner50.in")).unwrap();
        let all = itertools::izip!(
            numbers("tiles/korf-felner50.nodes"),
            boards.lines(),
            numbers("tiles/korf-felner50.costs")
        );
        let (_, boards, costs): (Vec<_>, Vec<_>, Vec<_>) = all.sorted().take(10).multiunzip();
        let (input, cache) = (self.file("24", &boards.join("\n")), TempDir::new().unwrap());
        alone("building the 24-puzzle's tables", &self.build_tables("tiles --size 5x5", &cache));
        Job::deepen("solve tiles --goal blank-first --heuristic pdb", &self.file("one", boards[0]))
            .by(&earlier)
            .with_cache(&cache)
            .run();
        let job = || {
            Job::deepen("solve tiles --goal blank-first --memory-limit 8G --format jsonl", &input)
                .with_cache(&cache)
        };
        let [theirs, ours] = race(1, &[job().by(&earlier), job()]);
        assert!(theirs.field("cost") == costs && ours.field("cost") == costs);
        row("the ten easiest 24-puzzles, tables cached", &theirs, 1.0, &ours);
    }

    pub fn rule_files(&self) {
        if !self.has_data() {
            return println!("| public rule files: needs the data | | | | |");
        }
        let solve = |puzzle: &str, name: &str| {
            Job::deepen(
                &format!("solve {puzzle} --format jsonl"),
                &data(&format!("psvn/hard/{name}.in")),
            )
        };
        let rules = |name: &str| format!("{DATA}/psvn/hard/{name}.psvn");

        let name = "sliding_tile4x4";
        let boards = std::fs::read_to_string(data(&format!("psvn/hard/{name}.in"))).unwrap();
        let boards = self.file("20", &boards.replace(['B', 'b'], "0"));
        let tiles = |cache: Option<&TempDir>| {
            let jobs = [
                Job::deepen("solve tiles --goal blank-first --format jsonl", &boards),
                solve(&rules(name), name),
            ];
            let runs = race(7, &jobs.map(|job| cache.into_iter().fold(job, Job::with_cache)));
            assert!(
                runs.iter()
                    .all(|run| run.field("cost") == numbers(&format!("psvn/hard/{name}.costs")))
            );
            runs
        };
        let cache = TempDir::new().unwrap();
        let [built_in, file] = tiles(None);
        row("20 15-puzzles as a rule file, against `tiles`, empty cache", &built_in, 1.0, &file);
        let [built_in, file] = tiles(Some(&cache));
        row("the same, with what earlier runs cached", &built_in, 1.0, &file);
        self.build_tables("tiles", &cache);
        self.build_tables(&rules(name), &cache);
        let [built_in, file] = tiles(Some(&cache));
        row("the same, after `cache build`", &built_in, 1.0, &file);

        let (name, cache) = ("topspin_17_4", TempDir::new().unwrap());
        let rings = || solve(&rules(name), name);
        rings().with_cache(&cache).run();
        let runs = race(3, &[rings(), rings().with_cache(&cache)]);
        let theirs = earlier().map(|earlier| rings().by(&earlier).run());
        for (work, run) in ["Top-Spin of 17, empty cache", "the same, cached"].iter().zip(&runs) {
            assert_eq!(run.field("cost"), numbers(&format!("psvn/hard/{name}.costs")));
            theirs.as_ref().map_or_else(|| alone(work, run), |theirs| row(work, theirs, 1.0, run));
        }

        let blocks = format!("solve {DATA}/cases/blocks15.psvn --format jsonl");
        let [blocks] = race(3, &[Job::deepen(&blocks, &data("cases/blocks15.txt"))]);
        assert_eq!(blocks.field("cost"), [28]);
        alone("a tower of 15 blocks, empty cache", &blocks);
    }

    pub fn one_line(&self) {
        let rings = self.file("rings", &top_spin::rings(10, self.size(None, Some(4))));
        for known in self.size(5..=7, 3..=3) {
            let rules = self.file("top-spin.psvn", &top_spin::rules(known));
            let options = "--engine ida --format jsonl --heuristic";
            let program = |kind| {
                let arguments = format!("--top-spin solve top-spin {options} {kind}:{known}");
                Job::deepen(&arguments, &rings).by(&std::env::current_exe().unwrap())
            };
            let file = Job::deepen(&format!("solve {} {options} pdb", rules.display()), &rings);
            let [file, ranked] = race(self.size(5, 1), &[file, program("ranked")]);
            for (kind, run) in [("ranked", ranked), ("hashed", program("hashed").run())] {
                assert_eq!(file.field("cost"), run.field("cost"));
                row(
                    &format!("Top-Spin of 14, {known} tokens {kind} in Rust, against a rule file"),
                    &file,
                    1.0,
                    &run,
                );
            }
        }
    }
}
