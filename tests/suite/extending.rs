//! What an entry can add: parameters, pruners, baselines and options.

use std::process::{Command, ExitCode};

use deepen::catalog::{Catalog, Entry, Kit, Solver, Strategy};
use deepen::check::{Kind, Scope};
use deepen::compare::{Experiment, Summary};
use deepen::engine::{Ida, WeightedAStar};
use deepen::notation::Options;
use deepen::puzzles::pancake::{Gap, Pancake, Stack};
use deepen::search::Report;
use deepen::setup::Setup;
use deepen::{
    Cost, Engine, Error, Heuristic, Limits, Problem, Pruner, Puzzle, Reason, Result, cli,
};

use crate::support::{Deepen, Run, examples, records};

/// Never flips `self.0` pancakes twice running, and is wrong if `self.1` makes that once.
struct Rule(u8, bool);

impl Pruner<Pancake> for Rule {
    type History = u8;

    fn start(&self) -> u8 {
        0
    }

    fn step(&self, _: &Pancake, previous: u8, flip: u8) -> Option<u8> {
        (flip != self.0 || previous != flip && !self.1).then_some(flip)
    }
}

/// Gives up if the start's estimate is above its parameter.
struct Timid(Cost);

impl<P: Puzzle> Engine<P> for Timid {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        if problem.heuristic().estimate(problem.puzzle(), problem.start()).0 > self.0 {
            return problem.monitored(|_| Err(Reason::GaveUp.into()));
        }
        Ida::new().search(problem)
    }
}

fn entry() -> Entry<Pancake, impl Kit<Pancake>> {
    Entry::bare("stack", |options| Pancake::new(options.parse("height")?.unwrap_or(5)))
        .option("height", "N", "how many pancakes")
        .heuristic("gap", |_, _| Ok(Gap))
        .heuristic_fn("unsolved", |puzzle, stack| (!puzzle.is_goal(stack)).into())
        .baseline("unsolved")
        .heuristic_with_parameter("capped:K", |&puzzle, &most: &Cost, _| {
            Ok(move |stack: &Stack| puzzle.heuristic(stack).min(most))
        })
        .engine_with_parameter("hasty:WEIGHT", WeightedAStar::new)
        .engine_with_parameter("timid:K", |most| Ok(Timid(most)))
        .pruner("wrong", |_, _| Ok(Rule(3, true)))
        .pruner("twos", |_, _| Ok(Rule(2, false)))
        .random()
}

fn open() -> Solver {
    entry().open(&Options::new()).unwrap()
}

/// The names that solved a stack of five that takes five flips, and the nodes.
fn solve(strategy: &Strategy) -> ([String; 3], u64) {
    let stack = open().parse("1 3 5 2 4").unwrap();
    let answer = stack.solve(strategy, &Limits::new(), &Setup::new()).unwrap();
    answer.verify().unwrap();
    assert_eq!(answer.cost(), Some(5));
    let names = [answer.engine(), answer.heuristic(), answer.pruning()];
    (names.map(String::from), answer.statistics().generated())
}

#[test]
fn a_parameter_reaches_its_heuristic_and_its_engine() {
    let ida = |heuristic| solve(&Strategy::new().with_engine("ida").with_heuristic(heuristic));
    assert_eq!(ida("capped:0").1, ida("zero").1);
    assert_eq!(ida("capped:99").1, ida("gap").1);
    assert_eq!(ida("capped:2").0[1], "capped:2");
    let (names, nodes) = solve(&Strategy::new().with_engine("hasty:1.1"));
    assert_eq!(
        (names[0].as_str(), nodes),
        ("hasty:1.1", solve(&Strategy::new().with_engine("wastar:1.1")).1)
    );
}

#[test]
fn a_bad_parameter_is_refused_with_the_pattern() {
    let refusal = |strategy: Strategy| open().resolve(&strategy).unwrap_err().to_string();
    assert_eq!(
        refusal(Strategy::new().with_engine("hasty")),
        "found \"hasty\", expected hasty:WEIGHT"
    );
    assert!(refusal(Strategy::new().with_engine("hasty:0.5")).contains("expected 1 to"));
    assert!(
        refusal(Strategy::new().with_heuristic("capped:x"))
            .starts_with("found \"capped:x\", expected capped:K: ")
    );
    assert!(refusal(Strategy::new().with_heuristic("caped:1")).ends_with("unsolved, capped:K"));
}

#[test]
fn auto_takes_the_last_pruner_and_never_a_baseline() {
    assert_eq!(solve(&Strategy::new().with_engine("ida")).0, ["ida", "gap", "twos"]);
    let pruned = |by| {
        solve(&Strategy::new().with_engine("ida").with_heuristic("unsolved").with_pruning(by)).1
    };
    assert!(pruned("builtin") < pruned("twos") && pruned("twos") < pruned("none"));
}

#[test]
fn a_later_name_hides_an_earlier_one_even_zero() {
    let stack = entry().heuristic("zero", |_, _| Ok(Gap)).open(&Options::new()).unwrap();
    let (stack, named) = (stack.parse("1 3 5 2 4").unwrap(), Strategy::new().with_engine("ida"));
    let nodes = |heuristic| {
        let strategy = named.clone().with_heuristic(heuristic);
        stack.solve(&strategy, &Limits::new(), &Setup::new()).unwrap().statistics().generated()
    };
    assert_eq!(nodes("zero"), nodes("gap"));
}

#[test]
fn a_check_covers_an_entrys_own_pruners() {
    let verdict = open().check(&Scope::new(), &Setup::new()).unwrap();
    let [finding] = verdict.findings() else { panic!("{verdict}") };
    assert!(
        finding.kind() == Kind::LostOptimum && finding.message().contains("wrong"),
        "{verdict}"
    );
}

#[test]
fn giving_up_is_a_result_of_a_comparison() {
    let (solver, file) = (open(), tempfile::NamedTempFile::new().unwrap());
    let runs = Experiment::new(&solver)
        .with_instances(["2 1 3 4 5", "1 3 5 2 4"].map(|text| solver.parse(text).unwrap()))
        .with_engines(["timid:2", "ida"])
        .with_heuristics(["gap"])
        .with_output(file.path())
        .run();
    let summary = Summary::new(runs.unwrap()).unwrap();
    let timid = summary.rows().iter().find(|row| row.name() == "timid:2/gap").unwrap();
    assert_eq!((timid.solved(), timid.stopped()), (1, 1));
    let stored = records(&std::fs::read_to_string(&file).unwrap());
    assert_eq!(stored.iter().filter(|run| run["reason"] == "gave-up").count(), 1);
}

#[test]
fn a_declared_option_is_a_flag_and_part_of_an_experiment() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("runs.jsonl").display().to_string();
    let compare = |flags: &[&str]| {
        let command =
            ["stacks", "compare", "stack", "--count", "1", "--engines", "ida", "--out", &out];
        cli::run_with(Catalog::new().with(entry()), [&command, flags].concat())
    };
    assert_eq!(compare(&["--height", "3"]), ExitCode::SUCCESS);
    let record = &records(&std::fs::read_to_string(&out).unwrap())[0];
    assert_eq!(
        (record["text"].as_str().unwrap().len(), &record["settings"]["--height"]),
        (5, &"3".into())
    );
    for refused in [["--size", "3"], ["--height", "tall"], ["--width", "3"]] {
        assert_eq!(compare(&refused), ExitCode::from(2), "{refused:?}");
    }
}

#[test]
fn an_option_that_a_command_has_already_is_an_error_and_no_panic() {
    for name in ["seed", "engine", "help", "--height", "two words", ""] {
        let catalog = Catalog::new().with(entry().option(name, "N", "clashes"));
        assert_eq!(cli::run_with(catalog, ["stacks", "list"]), ExitCode::from(2), "{name}");
    }
}

#[test]
fn an_option_that_is_not_declared_is_refused_and_not_ignored() {
    let entry = || Entry::new("stack", |_| Pancake::new(3));
    for options in [Options::new().with_size("4"), Options::new().with_goal("reversed")] {
        assert!(matches!(entry().open(&options), Err(Error::Invalid(_))));
    }
    entry().option("size", "N", "the height").open(&Options::new().with_size("4")).unwrap();
}

#[test]
fn help_speaks_of_the_programs_own_puzzles() {
    let builtin = Deepen::new().run("solve --help", "").success();
    assert!(
        builtin.contains("tiles: rows and columns")
            && builtin.contains("hanoi: the number of discs")
    );

    let sokoban = |arguments: &[&str]| {
        Run::from(Command::new(examples().join("sokoban")).args(arguments).output().unwrap())
            .success()
    };
    let commands = ["solve", "generate", "compare", "explore", "check"];
    let text = commands.map(|command| sokoban(&[command, "--help"])).concat() + &sokoban(&["list"]);
    for foreign in ["tiles", "pancake", "psvn", "--size", "--goal", "bidirectional", "learned"] {
        assert!(!text.contains(foreign), "{foreign} in {text}");
    }
    assert!(sokoban(&["--version"]).starts_with("sokoban "));
}
