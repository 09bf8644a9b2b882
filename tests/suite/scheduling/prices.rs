//! Tables are weighed by work that is counted, not timed.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use deepen::catalog::{Entry, Strategy};
use deepen::engine::{Descriptor, Ida};
use deepen::heuristic::{Abstraction, BuiltinHeuristic, Table};
use deepen::notation::{Misread, Notation, Options, Words};
use deepen::puzzles::tiles::{Board, Tiles};
use deepen::search::Report;
use deepen::setup::Setup;
use deepen::{Cost, Engine, Heuristic, Limits, Problem, Pruner, Puzzle, Result};
use itertools::Itertools;

use super::{HARD, eight};
use crate::support::{Deepen, records};

/// The heuristic that solves the hard board, and the nodes of all its searches.
fn choice(price: Duration, engine: &str, is_busy: bool) -> (String, u64) {
    let estimates = Arc::new(AtomicU64::new(0));
    let manhattan = move |puzzle: &Tiles, board: &Board| {
        if is_busy && estimates.fetch_add(1, Relaxed).is_multiple_of(1000) {
            std::thread::sleep(Duration::from_millis(1));
        }
        puzzle.heuristic(board)
    };
    let entry = eight()
        .heuristic_fn("manhattan", manhattan)
        .heuristic("dear", move |_, setup| setup.afford(price).map(|()| BuiltinHeuristic))
        .engine("wrapped", Wrapped)
        .node_time(|_| Duration::from_nanos(100));
    let board = entry.open(&Options::new()).unwrap().parse(HARD).unwrap();
    let strategy = Strategy::new().with_engine(engine);
    let answer = board.solve(&strategy, &Limits::new(), &Setup::new()).unwrap();
    assert_eq!(answer.cost(), Some(31));
    (answer.heuristic().to_owned(), answer.statistics().generated())
}

/// IDA* as an engine of a user's, which the scheduler cannot resume.
struct Wrapped;

impl<P: Puzzle> Engine<P> for Wrapped {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        Ida::new().search(problem)
    }

    fn descriptor(&self) -> Descriptor {
        Descriptor { uses_pruner: true, ..Descriptor::DEFAULT }
    }
}

#[test]
fn a_busy_machine_makes_the_choices_of_an_idle_one() {
    for (price, heuristic) in
        [(Duration::from_millis(1), "dear"), (Duration::from_millis(10), "manhattan")]
    {
        let idle = choice(price, "ida", false);
        assert_eq!(idle.0, heuristic);
        assert_eq!(choice(price, "ida", true), idle);
    }
}

#[test]
fn a_table_is_built_after_as_many_nodes_as_its_price_and_reviews_cost_none() {
    let plain = choice(Duration::ZERO, "ida", false).1;
    assert_eq!(choice(Duration::from_millis(10), "ida", false).1, plain);
    // A millisecond is 10,000 nodes of 100 ns.
    let before_the_table = choice(Duration::from_millis(1), "ida", false).1 - plain;
    assert!((10_000..10_200).contains(&before_the_table), "{before_the_table}");
}

#[test]
fn an_engine_that_cannot_pause_gets_its_table_too_and_repeats_little() {
    let plain = choice(Duration::ZERO, "wrapped", false).1;
    assert_eq!(choice(Duration::from_millis(1), "wrapped", false).0, "dear");
    let (heuristic, nodes) = choice(Duration::from_millis(20), "wrapped", false);
    assert!(heuristic == "manhattan" && nodes <= 3 * plain, "{heuristic}, {nodes}");
}

/// Few patterns, and so a low forecast, but each with a great many moves.
struct Dense(Arc<AtomicU64>);

impl Abstraction for Dense {
    type Pattern = usize;

    fn key(&self) -> String {
        "dense".into()
    }

    fn size(&self) -> usize {
        250
    }

    fn rank(&self, &pattern: &usize) -> usize {
        pattern
    }

    fn unrank(&self, rank: usize) -> usize {
        self.0.fetch_add(1, Relaxed);
        rank
    }

    fn goals(&self) -> impl IntoIterator<Item = usize> {
        [0]
    }

    fn predecessors(&self, &pattern: &usize, mut visit: impl FnMut(usize, Cost)) {
        (0..5000).for_each(|_| visit((pattern + 1) % 250, 1));
    }
}

#[test]
fn a_build_that_overruns_its_forecast_is_given_up() {
    let expanded = Arc::new(AtomicU64::new(0));
    let dense = Dense(Arc::clone(&expanded));
    let entry = eight()
        .heuristic("dense", move |_, setup| Table::build(&dense, setup).map(|_| BuiltinHeuristic));
    let board = entry.open(&Options::new()).unwrap().parse(HARD).unwrap();
    let (auto, setup) = (Strategy::new(), Setup::new());
    let answer = board.solve(&auto, &Limits::new(), &setup).unwrap();
    assert_eq!((answer.heuristic(), answer.cost()), ("builtin", Some(31)));
    assert!((1..100).contains(&expanded.load(Relaxed)), "{expanded:?} patterns");

    let named = Strategy::new().with_heuristic("dense");
    assert_eq!(board.solve(&named, &Limits::new(), &setup).unwrap().cost(), Some(31));
}

#[test]
fn rules_that_are_slow_to_match_get_no_table_that_costs_more_than_the_search() {
    let step = |n| {
        format!("{} {} => {} {} COST 1000000000", n / 128, n % 128, (n + 1) / 128, (n + 1) % 128)
    };
    let file = tempfile::Builder::new().suffix(".psvn").tempfile().unwrap();
    std::fs::write(
        &file,
        format!("2\n128 128\n{}\nGOAL 127 127\n", (0..16_383).map(step).join("\n")),
    )
    .unwrap();
    let output =
        Deepen::new().run(&format!("solve {} --format jsonl", file.path().display()), "0 0");
    let record = &records(&output.success())[0];
    assert_eq!(
        (&record["cost"], &record["heuristic"]),
        (&16_383_000_000_000_u64.into(), &"zero".into())
    );
}

/// Counts down, and notes each time it is asked whether it can.
#[derive(Clone)]
struct Asked(Arc<AtomicU64>);

impl PartialEq for Asked {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Puzzle for Asked {
    type State = u32;
    type Move = ();

    fn moves(&self, _: &u32) -> impl IntoIterator<Item = ()> {
        [()]
    }

    fn apply(&self, count: &u32, (): ()) -> u32 {
        count - 1
    }

    fn is_goal(&self, &count: &u32) -> bool {
        count == 0
    }

    fn is_unsolvable(&self, _: &u32) -> bool {
        self.0.fetch_add(1, Relaxed);
        false
    }
}

impl Notation for Asked {
    fn read(&self, words: &Words) -> Result<(Self, u32), Misread> {
        words.to_array().map(|[count]| (self.clone(), count))
    }

    fn write(&self, count: &u32) -> String {
        count.to_string()
    }
}

#[test]
fn a_puzzle_is_asked_once_whether_its_start_is_unsolvable() {
    for engine in ["astar", "wrapped"] {
        let puzzle = Asked(Arc::default());
        let asked = Arc::clone(&puzzle.0);
        let exact = |_: &Asked, setup: &Setup| {
            setup.afford(Duration::from_micros(100)).map(|()| |&count: &u32| Cost::from(count))
        };
        let entry = Entry::bare("asked", move |_| Ok(puzzle.clone())).heuristic("exact", exact);
        let instance =
            entry.engine("wrapped", Wrapped).open(&Options::new()).unwrap().parse("9000").unwrap();
        let strategy = Strategy::new().with_engine(engine);
        let answer = instance.solve(&strategy, &Limits::new(), &Setup::new()).unwrap();
        assert_eq!((answer.heuristic(), asked.load(Relaxed)), ("exact", 1));
    }
}
