//! When `auto` builds a table, and the published answers under default settings.

use std::fs;
use std::time::Duration;

use deepen::catalog::{Catalog, Entry, Instance, Solver, Strategy};
use deepen::heuristic::{Zero, cache};
use deepen::limits::{Cores, Memory};
use deepen::notation::{Misread, Notation, Options, Words};
use deepen::setup::Setup;
use deepen::{Cost, Limits, Puzzle};
use itertools::Itertools;

use crate::support::shared_data;

fn open(puzzle: &str) -> Solver {
    Catalog::builtin().open(puzzle, &Options::new()).unwrap()
}

/// Many balanced boards, and what the first costs by a search that needs no table.
fn crowd(solver: &Solver) -> (Vec<Instance>, Option<Cost>) {
    let boards = (0..100_000).map(|index| solver.generate(1, index, None).unwrap()).collect_vec();
    let plain = Strategy::new().with_engine("astar").with_heuristic("centre");
    let cost = boards[0].solve(&plain, &Limits::new(), &Setup::new()).unwrap().cost();
    assert!(cost > Some(6));
    (boards, cost)
}

#[test]
fn one_easy_instance_builds_no_large_table() {
    let folder = tempfile::tempdir().unwrap();
    let (setup, strategy) = (Setup::new().with_cache(folder.path()), Strategy::new());
    let easy = [
        ("tiles", format!("1 2 0 {}", (3..25).join(" "))),
        ("hanoi", format!("1 1{}", " 4".repeat(18))),
    ];
    for ((puzzle, text), cost) in easy.into_iter().zip([2, 3]) {
        let instance = open(puzzle).parse(&text).unwrap();
        assert_eq!(instance.solve(&strategy, &Limits::new(), &setup).unwrap().cost(), Some(cost));
    }
    assert!(cache::list(folder.path()).unwrap().iter().all(|table| table.bytes() < 2 << 20));
}

#[test]
fn many_instances_in_sight_build_a_table_for_the_first() {
    let (solver, strategy) = (open("rotation"), Strategy::new());
    let (instances, cost) = crowd(&solver);
    let answer = instances[0].solve(&strategy, &Limits::new(), &Setup::new()).unwrap();
    assert!(answer.heuristic().starts_with("pdb"));
    assert_eq!(answer.cost(), cost);
}

#[test]
fn a_table_that_does_not_fit_is_done_without_unless_it_was_named() {
    let (solver, setup) = (open("rotation"), Setup::new().with_memory(Memory::new(1000)));
    let (instances, cost) = crowd(&solver);
    let (auto, named) = (Strategy::new(), Strategy::new().with_heuristic("pdb"));
    let answer = instances[0].solve(&auto, &Limits::new(), &setup).unwrap();
    assert_eq!((answer.heuristic(), answer.cost()), ("centre", cost));
    let mut text = String::new();
    instances[0].solve(&named, &Limits::new(), &setup).unwrap().write_text(&mut text);
    assert_eq!(text, "stopped: the memory limit was reached; the cost is at least 0\n");
}

#[test]
fn hanoi_towers_cost_the_frame_stewart_numbers() {
    let (solver, setup, strategy) = (open("hanoi"), Setup::new(), Strategy::new());
    for (discs, cost) in (1..).zip([1, 3, 5, 9, 13, 17, 25, 33, 41, 49, 65]) {
        let tower = solver.parse(&"1 ".repeat(discs)).unwrap();
        let answer = tower.solve(&strategy, &Limits::new(), &setup).unwrap();
        answer.verify().unwrap();
        assert_eq!(answer.cost(), Some(cost));
    }
}

/// Korf's boards, each with its published cost and nodes.
fn korf() -> Vec<(String, Cost, u64)> {
    let read = |name| fs::read_to_string(shared_data(&format!("tiles/korf100.{name}"))).unwrap();
    let (boards, costs, nodes) = (read("in"), read("costs"), read("nodes"));
    let rows = itertools::izip!(boards.lines(), costs.lines(), nodes.lines());
    let row = |(board, cost, nodes): (&str, &str, &str)| {
        (board.into(), cost.parse().unwrap(), nodes.parse().unwrap())
    };
    let rows = rows.map(row).collect_vec();
    assert_eq!(rows.len(), 100);
    rows
}

#[test]
#[ignore = "needs ../shared/data"]
fn manhattan_ida_generates_korfs_nodes_on_his_twenty_easiest() {
    let boards = korf();
    let strategy =
        Strategy::new().with_engine("ida").with_heuristic("manhattan").with_pruning("builtin");
    for (board, cost, nodes) in boards.into_iter().k_smallest_by_key(20, |row| row.2) {
        let instance = open("tiles").parse(&board).unwrap();
        let answer = instance.solve(&strategy, &Limits::new(), &Setup::new()).unwrap();
        assert_eq!((answer.cost(), answer.statistics().generated() + 1), (Some(cost), nodes));
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn korfs_hundred_cost_what_he_published_under_default_settings() {
    let boards = korf();
    let (solver, setup, strategy) = (open("tiles"), Setup::new(), Strategy::new());
    let limits = Limits::new().with_cores(Cores::all());
    let instances = boards.iter().map(|(board, cost, _)| (solver.parse(board).unwrap(), *cost));
    for (instance, cost) in instances.collect_vec() {
        let answer = instance.solve(&strategy, &limits, &setup).unwrap();
        answer.verify().unwrap();
        assert_eq!(answer.cost(), Some(cost));
    }
}

/// A counter whose states are too large to store, so that every search runs out of memory at once.
#[derive(PartialEq)]
struct Bulky;

impl Puzzle for Bulky {
    type State = u8;
    type Move = ();

    fn moves(&self, _: &u8) -> impl IntoIterator<Item = ()> {
        [()]
    }

    fn apply(&self, count: &u8, (): ()) -> u8 {
        count.wrapping_add(1)
    }

    fn is_goal(&self, &count: &u8) -> bool {
        count == 0
    }

    fn heap_bytes(&self, _: &u8) -> usize {
        1 << 20
    }
}

impl Notation for Bulky {
    fn read(&self, words: &Words) -> Result<(Self, u8), Misread> {
        words.to_array().map(|[count]| (Self, count))
    }

    fn write(&self, count: &u8) -> String {
        count.to_string()
    }
}

#[test]
fn running_out_of_memory_builds_the_next_heuristic_however_many_instances_wait() {
    let (limits, strategy) = (Limits::new().with_memory(Memory::new(1 << 16)), Strategy::new());
    for count in 1..40 {
        let entry = Entry::bare("bulky", |_| Ok(Bulky))
            .heuristic("dear", |_, setup| setup.afford(Duration::from_secs(1000)).map(|()| Zero));
        let solver = entry.open(&Options::new()).unwrap();
        let instances = (0..count).map(|_| solver.parse("1").unwrap()).collect_vec();
        let answer = instances[0].solve(&strategy, &limits, &Setup::new()).unwrap();
        assert_eq!((answer.engine(), answer.heuristic(), answer.cost()), ("bts", "dear", None));
    }
}
