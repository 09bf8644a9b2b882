//! An instance that fits the memory alone is solved in any file.

use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use deepen::catalog::{Entry, Strategy, builtin};
use deepen::heuristic::Table;
use deepen::limits::Memory;
use deepen::notation::Options;
use deepen::puzzles::hanoi::Hanoi;
use deepen::puzzles::pancake::Pancake;
use deepen::search::{Report, Solution};
use deepen::setup::Setup;
use deepen::{Engine, Heuristic, Limits, Problem, Pruner, Puzzle, Result};
use itertools::Itertools;

use super::{HARD, eight};
use crate::support::{Deepen, records};

/// The answers to `instances` in one file, which must be those that each gets alone.
fn assert_as_alone(options: &str, instances: &[&str]) {
    let answers = |input: &str| -> Vec<_> {
        let output = Deepen::new().run(&format!("{options} --format jsonl"), input).success();
        records(&output).iter().map(|run| (run["engine"].clone(), run["moves"].clone())).collect()
    };
    let alone = instances.iter().flat_map(|instance| answers(instance)).collect_vec();
    assert_eq!(answers(&instances.join("\n")), alone, "{options}");
}

#[test]
fn the_table_of_one_size_makes_way_for_that_of_another() {
    // The tables take 1 MiB and 256 KiB, and a search has the rest.
    let (ten, nine) = ("1 1 1 4 4 4 4 4 4 4", "1 1 1 4 4 4 4 4 4");
    let solver = Entry::bare("towers", |_| Hanoi::new(10))
        .heuristic("pdb", |puzzle, setup| puzzle.pattern_database(10, setup));
    let solver = solver.open(&Options::new()).unwrap();
    let memory = Memory::new(1200 << 10);
    let (limits, setup) =
        (Limits::new().with_memory(memory.clone()), Setup::new().with_memory(memory));
    let instances = [ten, nine, ten].map(|text| solver.parse(text).unwrap());
    for instance in &instances {
        let named = Strategy::new().with_heuristic("pdb");
        assert_eq!(instance.solve(&named, &limits, &setup).unwrap().cost(), Some(5));
    }
}

#[test]
fn an_idle_table_makes_way_for_a_search() {
    let memory = Memory::new(1200 << 10);
    let (limits, setup) =
        (Limits::new().with_memory(memory.clone()), Setup::new().with_memory(memory));
    let solver = Entry::bare("towers", |_| Hanoi::new(10))
        .heuristic("pdb", |puzzle, setup| puzzle.pattern_database(10, setup));
    let solver = solver.open(&Options::new()).unwrap();
    let (table, blind) =
        (Strategy::new().with_heuristic("pdb"), Strategy::new().with_engine("bfs"));
    solver.parse(&"4 ".repeat(10)).unwrap().solve(&table, &limits, &setup).unwrap();
    // Breadth-first search stores all 16,384 positions of seven discs.
    let tower = solver.parse(&"1 ".repeat(7)).unwrap();
    assert_eq!(tower.solve(&blind, &limits, &setup).unwrap().cost(), Some(25));
}

#[test]
fn searches_that_crowd_each_other_out_keep_their_engine() {
    let tower = "1 1 1 1 1 1 1 1 1";
    let options = "--heuristic zero --tie-break any --memory-limit 14M --node-limit 20000000";
    assert_as_alone(&format!("solve hanoi {options} --threads 2"), &[tower; 3]);
}

#[test]
fn an_instance_that_waits_to_be_alone_holds_no_table_meanwhile() {
    // Either table fits, but not both, and the tall stack fills whatever is left.
    let file = "9 14 3 7 12 1 16 5 10 2 15 8 13 4 11 6\n7 6 5 4 3 2 1 11 10 9 8\n".repeat(3);
    let options = "--engine astar --heuristic pdb --memory-limit 10M --threads 2 --format jsonl";
    let runs = records(&Deepen::new().run(&format!("solve pancake {options}"), file).out);
    assert!(runs.iter().skip(1).step_by(2).map(|run| run["cost"].as_u64()).eq([Some(4); 3]));
}

#[test]
fn a_heuristic_that_hides_another_is_no_step_up_from_itself() {
    let solver = eight().heuristic_fn("builtin", Puzzle::heuristic);
    let board =
        solver.prefer(|_| Strategy::new()).open(&Options::new()).unwrap().parse(HARD).unwrap();
    let limits = Limits::new().with_memory(Memory::new(1 << 16)).with_nodes(1_000_000);
    let auto = Strategy::new();
    let answer = board.solve(&auto, &limits, &Setup::new()).unwrap();
    assert_eq!((answer.engine(), answer.cost()), ("bts", Some(31)));
}

#[test]
fn a_search_that_lacks_memory_waits_for_none_with_another_budget() {
    let solver = eight().open(&Options::new()).unwrap();
    let (endless, cramped) = (Limits::new(), Limits::new().with_memory(Memory::new(1 << 16)));
    let solve = |engine, pruning, limits: &Limits| {
        let strategy =
            Strategy::new().with_engine(engine).with_heuristic("zero").with_pruning(pruning);
        solver.parse(HARD).unwrap().solve(&strategy, limits, &Setup::new()).unwrap().cost()
    };
    thread::scope(|scope| {
        scope.spawn(|| solve("ida", "none", &endless));
        thread::sleep(std::time::Duration::from_millis(20));
        assert_eq!(solve("astar", "auto", &cramped), None);
        endless.cancel().cancel();
    });
}

#[test]
fn listings_that_would_crowd_each_other_out_take_turns() {
    let options = "--engine bfs --all --memory-limit 9M --threads 3";
    assert_as_alone(&format!("solve tiles --goal blank-first {options}"), &[HARD; 3]);
}

/// Takes two thirds of the memory. The first two searches do so at the same moment.
struct Hog {
    searches: AtomicUsize,
    together: Barrier,
}

impl<P: Puzzle> Engine<P> for Hog {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        problem.monitored(|monitor| {
            let reserved = monitor.reserve(problem.limits().memory().limit() / 3 * 2);
            if self.searches.fetch_add(1, SeqCst) < 2 {
                self.together.wait();
            }
            reserved?;
            Ok(Some(Solution::new(Vec::new(), 0)))
        })
    }
}

#[test]
fn threads_of_a_users_own_take_turns_too() {
    let hog = Hog { searches: AtomicUsize::new(0), together: Barrier::new(2) };
    let solver = Entry::bare("stack", |_| Pancake::new(2)).engine("hog", hog);
    let solver = solver.open(&Options::new()).unwrap();
    let (limits, strategy) =
        (Limits::new().with_memory(Memory::new(3 << 20)), Strategy::new().with_engine("hog"));
    let solve =
        || solver.parse("1 2").unwrap().solve(&strategy, &limits, &Setup::new()).unwrap().cost();
    let costs =
        thread::scope(|scope| [scope.spawn(solve), scope.spawn(solve)].map(|t| t.join().unwrap()));
    assert_eq!(costs, [Some(0); 2]);
}

#[test]
fn a_table_that_once_lacked_memory_is_built_when_there_is_more() {
    let memory = Memory::new(100 << 10);
    let setup = Setup::new().with_memory(memory.clone());
    let table = |discs, setup: &Setup| Table::build(&Hanoi::new(discs)?, setup);
    // It needs 64 KiB, though only to stand for a table.
    let solver = eight().heuristic("pdb", move |puzzle, setup| {
        let (table, puzzle) = (table(8, setup)?, puzzle.clone());
        Ok(move |board: &_| puzzle.heuristic(board).max(table.distance(0)))
    });
    let solver = solver.open(&Options::new()).unwrap();
    let boards = (0..1000).map(|_| solver.parse(HARD).unwrap()).collect_vec();
    let heuristic = |board: usize| {
        boards[board]
            .solve(&Strategy::new(), &Limits::new(), &setup)
            .unwrap()
            .heuristic()
            .to_owned()
    };

    let in_the_way = table(8, &Setup::new().with_memory(memory)).unwrap();
    assert_eq!([heuristic(0), heuristic(1)], ["builtin"; 2]);
    drop(in_the_way);
    assert_eq!(heuristic(2), "pdb");
}

#[test]
fn pruning_is_learned_once_for_puzzles_with_the_same_moves() {
    let solver = builtin::rotation().open(&Options::new()).unwrap();
    let strategy =
        Strategy::new().with_engine("ida").with_heuristic("centre").with_pruning("learned");
    let setup = Setup::new();
    solver.parse(&"1".repeat(24)).unwrap().solve(&strategy, &Limits::new(), &setup).unwrap();
    // There is no memory to learn it again.
    let cramped = setup.with_memory(Memory::new(0));
    let other_mix = solver.parse(&format!("2{}", "1".repeat(23))).unwrap();
    assert_eq!(other_mix.solve(&strategy, &Limits::new(), &cramped).unwrap().cost(), Some(0));
}
