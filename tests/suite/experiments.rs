//! Experiments from Rust: contenders, verification, shards and the run file.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use deepen::catalog::{Catalog, Solver, builtin};
use deepen::compare::{Experiment, Row, Runs, Shard, Summary};
use deepen::engine::Ida;
use deepen::heuristic::Zero;
use deepen::limits::Cancel;
use deepen::notation::Options;
use deepen::puzzles::pancake::Pancake;
use deepen::search::{Report, Solution};
use deepen::{Engine, Error, Heuristic, Limits, Problem, Pruner, Puzzle, Reason, Result, TieBreak};
use itertools::Itertools;
use serde_json::Value;

fn pancakes() -> Solver {
    Catalog::builtin().open("pancake", &Options::new().with_size("6")).unwrap()
}

/// Ten runs: two contenders on five stacks.
fn experiment(solver: &Solver) -> Experiment<'_> {
    Experiment::new(solver)
        .with_instances((0..5).map(|index| solver.generate(1, index, None).unwrap()))
        .with_engines(["ida", "astar"])
        .with_heuristics(["gap"])
}

fn names(experiment: Experiment) -> Vec<String> {
    let summary = Summary::new(experiment.run().unwrap()).unwrap();
    summary.rows().iter().map(|row| row.name().to_owned()).sorted().collect()
}

fn records(path: &Path) -> Vec<Value> {
    fs::read_to_string(path).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

/// What the runs in `paths` did and found, in an order of their own.
fn results(paths: &[impl AsRef<Path>]) -> Vec<String> {
    let fields = ["instance", "contender", "repeat", "text", "moves", "generated", "experiment"];
    let records = paths.iter().flat_map(|path| records(path.as_ref()));
    records.map(|record| fields.iter().map(|&field| &record[field]).join(" ")).sorted().collect()
}

type Flip = <Pancake as Puzzle>::Move;
type Meddle = dyn Fn(&mut Vec<Flip>) + Send + Sync;

/// IDA*, with a chance to meddle with its moves.
struct Meddler(Box<Meddle>);

impl Engine<Pancake> for Meddler {
    fn search<H: Heuristic<Pancake>, R: Pruner<Pancake>>(
        &self,
        problem: &Problem<Pancake, H, R>,
    ) -> Result<Report<Flip>> {
        let mut moves = Ida::new().search(problem)?.solution().unwrap().moves().to_vec();
        self.0(&mut moves);
        let cost = moves.len() as u64;
        problem.monitored(|_| Ok(Some(Solution::new(moves, cost))))
    }
}

fn with_meddler(meddle: impl Fn(&mut Vec<Flip>) + Send + Sync + 'static) -> Solver {
    let entry = builtin::pancake().engine("mine", Meddler(Box::new(meddle)));
    let entry = entry.heuristic("slow", |_, _| {
        std::thread::sleep(Duration::from_millis(2));
        Ok(Zero)
    });
    entry.costly("pdb").open(&Options::new().with_size("6")).unwrap()
}

#[test]
fn combinations_that_come_to_the_same_run_once() {
    let solver = pancakes();
    let matrix = experiment(&solver)
        .with_engines(["ida", "astar", "bfs", "bfs"])
        .with_heuristics(["gap", "zero"])
        .with_prunings(["none", "builtin"]);
    let expected =
        "astar/gap astar/zero bfs ida/gap/builtin ida/gap/none ida/zero/builtin ida/zero/none";
    assert_eq!(names(matrix).join(" "), expected);
}

#[test]
fn a_contender_that_cannot_run_is_left_out_unless_it_is_the_last() {
    let solver = pancakes();
    let first = |engines: &[&str]| {
        experiment(&solver).with_engines(engines.iter().copied()).with_tie_break(TieBreak::First)
    };
    assert_eq!(names(first(&["ida", "pathfinding-ida"])), ["ida/gap"]);
    assert!(matches!(first(&["pathfinding-ida"]).run(), Err(Error::Unsupported(_))));
    assert!(matches!(first(&["ida", "dia"]).run(), Err(Error::Invalid(_))));
}

#[test]
fn the_defaults_take_in_a_users_engine_and_heuristic_but_nothing_costly() {
    let solver = with_meddler(|_| {});
    let summary = Summary::new(Experiment::new(&solver).run().unwrap()).unwrap();
    assert!(summary.rows().iter().any(|row| row.name() == "mine/slow"));
    assert!(summary.rows().iter().all(|row| row.solved() == 20 && !row.name().ends_with("pdb")));
}

#[test]
fn contenders_that_share_a_table_are_each_charged_for_it() {
    let solver = with_meddler(|_| {});
    let summary = Summary::new(experiment(&solver).with_heuristics(["slow"]).run().unwrap());
    let charges = summary.unwrap().rows().iter().filter_map(Row::setup_seconds).collect_vec();
    assert!(charges[0] >= 0.002);
    assert_eq!(charges, [charges[0]; 2]);
}

#[test]
fn moves_that_do_not_reach_the_goal_fail_the_run() {
    let solver = with_meddler(|moves| drop(moves.drain(..1)));
    let error = experiment(&solver).with_engines(["mine"]).run().unwrap_err();
    assert!(matches!(error, Error::Failed(_)));
    assert!(error.to_string().starts_with("mine/gap on instance 1 ("), "{error}");
}

#[test]
fn a_detour_that_claims_to_be_optimal_fails_the_run_and_every_later_reading() {
    let calls = AtomicU32::new(0);
    let solver = with_meddler(move |moves| {
        if calls.fetch_add(1, Ordering::Relaxed) == 2 {
            moves.extend([moves[0]; 2]);
        }
    });
    let folder = tempfile::tempdir().unwrap();
    let run = || experiment(&solver).with_engines(["ida", "mine"]).with_output(folder.path()).run();
    let stack = solver.generate(1, 2, None).unwrap().text();
    for error in [run(), run(), Runs::read([folder.path()])].map(Result::unwrap_err) {
        assert!(matches!(error, Error::Failed(_)));
        assert!(
            error.to_string().contains(&format!("disagree on instance 3 ({stack})")),
            "{error}"
        );
    }
}

#[test]
fn contenders_take_turns_in_changing_order() {
    let (solver, file) = (pancakes(), tempfile::NamedTempFile::new().unwrap());
    experiment(&solver).with_repeats(2).with_output(file.path()).run().unwrap();
    let records = records(file.path());
    let instances = records.iter().map(|record| &record["instance"]).join("");
    assert_eq!(instances, "11223344551122334455");
    assert!(!records.iter().step_by(2).map(|record| &record["contender"]).all_equal());
}

#[test]
fn shards_add_up_to_the_whole() {
    let (solver, folder) = (pancakes(), tempfile::tempdir().unwrap());
    let run = |shard: Shard, name: &str| {
        let path = folder.path().join(name);
        experiment(&solver).with_repeats(2).with_shard(shard).with_output(&path).run().unwrap();
        path
    };
    let whole = results(&[run(Shard::new(1, 1).unwrap(), "whole")]);
    assert_eq!(whole.len(), 20);
    for count in [2, 3, 7] {
        let shard = |number| run(Shard::new(number, count).unwrap(), &format!("{number}-{count}"));
        let paths = (1..=count).map(shard).collect_vec();
        assert_eq!(results(&paths), whole);
        let missing = |paths| Summary::new(Runs::read(paths).unwrap()).unwrap().missing();
        assert_eq!(missing(&paths[..]), None);
        assert!(missing(&paths[1..]).unwrap().contains("every contender on instance"));
    }
}

#[test]
fn shards_in_a_folder_repeat_nothing_when_their_number_changes() {
    let (solver, folder) = (pancakes(), tempfile::tempdir().unwrap());
    for shard in ["1/2", "1/3", "2/3", "3/3"] {
        let sharded = experiment(&solver).with_shard(shard.parse().unwrap());
        sharded.with_output(folder.path().join("runs/")).run().unwrap();
    }
    let files = fs::read_dir(folder.path().join("runs")).unwrap().map(|file| file.unwrap().path());
    let results = results(&files.collect_vec());
    assert_eq!((results.len(), results.iter().all_unique()), (10, true));
}

#[test]
fn a_file_cut_anywhere_resumes_without_loss_or_repetition() {
    let (solver, file) = (pancakes(), tempfile::NamedTempFile::new().unwrap());
    let run = || experiment(&solver).with_output(file.path()).run().unwrap();
    run();
    let (complete, expected) = (fs::read_to_string(file.path()).unwrap(), results(&[&file]));
    let line_end = complete.find('\n').unwrap();
    let edges = [1, 11, line_end - 1, line_end, line_end + 1, line_end + 2, complete.len()];
    // After a power cut, the space for the last bytes may be there without them.
    let padded = edges.map(|cut| (cut, "\0\0\0"));
    let cuts = (0..complete.len()).step_by(401).chain(edges);
    for (cut, zeros) in cuts.map(|cut| (cut, "")).chain(padded) {
        let cut = complete.floor_char_boundary(cut);
        fs::write(file.path(), format!("{}{zeros}", &complete[..cut])).unwrap();
        assert_eq!(run().len(), 10);
        assert_eq!(results(&[&file]), expected);
        let whole_lines = complete[..cut].rfind('\n').unwrap_or(0);
        assert!(fs::read_to_string(file.path()).unwrap().starts_with(&complete[..whole_lines]));
    }
}

#[test]
fn a_cancelled_run_is_not_stored_as_a_result() {
    let (cancel, calls) = (Cancel::new(), Arc::new(AtomicU32::new(0)));
    let (switch, counter) = (cancel.clone(), Arc::clone(&calls));
    let solver = with_meddler(move |_| {
        if counter.fetch_add(1, Ordering::Relaxed) == 2 {
            switch.cancel();
        }
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    let mine = || experiment(&solver).with_engines(["mine"]).with_output(file.path());
    let interrupted = mine().with_limits(Limits::new().with_cancel(cancel)).run();
    assert!(matches!(interrupted, Err(Error::Stopped(Reason::Cancelled))));
    assert_eq!(records(file.path()).len(), 2);
    assert_eq!(mine().run().unwrap().len(), 5);
    assert_eq!(calls.load(Ordering::Relaxed), 6);
}

#[test]
fn a_file_from_anything_else_is_refused_and_left_as_it_was() {
    let (solver, file) = (pancakes(), tempfile::NamedTempFile::new().unwrap());
    let refusal = |experiment: Experiment, content: &[u8]| {
        fs::write(file.path(), content).unwrap();
        let error = experiment.with_output(file.path()).run().unwrap_err();
        assert!(matches!(error, Error::Input { .. }), "{error}");
        assert_eq!(fs::read(file.path()).unwrap(), content);
        error.to_string()
    };
    experiment(&solver).with_output(file.path()).run().unwrap();
    let ours = fs::read_to_string(file.path()).unwrap();
    let torn = &ours.as_bytes()[..ours.len() - 9];

    let other_stacks = (0..5).map(|index| solver.generate(2, index, None).unwrap());
    for (other, difference) in [
        (experiment(&solver).with_instances(other_stacks), "instances"),
        (experiment(&solver).with_tie_break(TieBreak::First), "tie break"),
        (experiment(&solver).with_limits(Limits::new().with_nodes(9)), "node limit"),
    ] {
        assert!(refusal(other, torn).contains(&format!("differ in: {difference})")));
    }
    refusal(experiment(&solver).with_repeats(2), &torn[..80]);
    let utf16 = ours.encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    for content in [&b"1 3 2"[..], b"# notes\n", b"{\"name\": ", b"{}\n", &utf16] {
        refusal(experiment(&solver), content);
    }
}

#[test]
fn a_second_writer_is_turned_away() {
    let file = Arc::new(tempfile::NamedTempFile::new().unwrap());
    let shared = Arc::clone(&file);
    let solver = with_meddler(move |_| {
        let error = experiment(&pancakes()).with_output(shared.path()).run().unwrap_err();
        assert!(error.to_string().contains("another process is writing"));
        // Readers are not, as they would be on Windows if the file itself were locked.
        shared.as_file().try_lock().unwrap();
    });
    let runs = experiment(&solver).with_engines(["mine"]).with_output(file.path()).run().unwrap();
    assert_eq!(Summary::new(runs).unwrap().rows()[0].solved(), 5);
}

fn revised_pancakes(name: &str) -> Solver {
    builtin::pancake().revision(name, 2).open(&Options::new().with_size("6")).unwrap()
}

#[test]
fn runs_of_a_revised_heuristic_are_never_pooled_with_earlier_ones() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old.jsonl", "new.jsonl"].map(|name| folder.path().join(name));
    for (solver, path) in [(pancakes(), &old), (revised_pancakes("gap"), &new)] {
        experiment(&solver).with_engines(["ida", "bfs"]).with_output(path).run().unwrap();
    }
    let summary = Summary::new(Runs::read([&old, &new]).unwrap()).unwrap();
    assert_eq!(
        summary.rows().iter().map(|row| (row.name(), row.solved())).sorted().collect_vec(),
        [
            ("bfs", 5),
            ("ida/gap (heuristic gap revision 1)", 5),
            ("ida/gap (heuristic gap revision 2)", 5)
        ]
    );
    assert!(summary.cautions().iter().any(|note| note.contains("A part of ida/gap changed")));
}

#[test]
fn resuming_runs_only_the_revised_contenders_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("runs.jsonl");
    let run = |solver: &Solver, engine: &str, heuristic: &str| {
        experiment(solver)
            .with_engines([engine])
            .with_heuristics([heuristic])
            .with_output(&path)
            .run()
    };
    for (engine, heuristic) in [("ida", "gap"), ("ida", "auto"), ("bfs", "zero")] {
        run(&pancakes(), engine, heuristic).unwrap();
    }
    let (before, revised) = (fs::read(&path).unwrap(), revised_pancakes("gap"));
    run(&revised, "bfs", "zero").unwrap();
    run(&revised_pancakes("none"), "ida", "gap").unwrap();
    assert_eq!(fs::read(&path).unwrap(), before);
    for heuristic in ["gap", "auto", "gap"] {
        run(&revised, "ida", heuristic).unwrap();
    }
    assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), (3 + 2) * 5);
    let summary = Summary::new(Runs::read([&path]).unwrap()).unwrap();
    assert_eq!(summary.rows().iter().map(deepen::compare::Row::solved).collect_vec(), [5; 5]);
}
