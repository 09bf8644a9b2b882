//! An easy instance never waits behind another's table.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, Once};
use std::thread;
use std::time::Duration;

use deepen::catalog::{Solver, Strategy, builtin};
use deepen::heuristic::BuiltinHeuristic;
use deepen::notation::Options;
use deepen::setup::{Progress, Setup};
use deepen::{Cost, Limits};

use super::{EASY, HARD, eight};

/// This only turns a hang into a failure.
const DEADLINE: Duration = Duration::from_mins(1);

/// Holds up the first build that reports to it, until it is told to go on.
struct Hold {
    first: Once,
    started: Sender<()>,
    go_on: Mutex<Receiver<()>>,
}

impl Progress for Hold {
    fn advance(&self, _: &str, _: u64, _: u64) {
        let mut is_first = false;
        self.first.call_once(|| is_first = true);
        if is_first {
            self.started.send(()).unwrap();
            self.go_on.lock().unwrap().recv_timeout(DEADLINE).expect("the easy instance waited");
        }
    }
}

/// Solves `easy` while the table for `hard` is half built, and gives its cost.
fn cost_meanwhile(solver: &Solver, hard: (&str, &str), easy: (&str, &str)) -> Option<Cost> {
    let ((started, has_started), (release, go_on)) = (mpsc::channel(), mpsc::channel());
    let setup =
        Setup::new().with_progress(Hold { first: Once::new(), started, go_on: Mutex::new(go_on) });
    let solve = |(text, heuristic): (&str, &str)| {
        let (instance, strategy) =
            (solver.parse(text).unwrap(), Strategy::new().with_heuristic(heuristic));
        instance.solve(&strategy, &Limits::new(), &setup).unwrap().cost()
    };
    thread::scope(|scope| {
        let building = scope.spawn(|| solve(hard));
        has_started.recv_timeout(DEADLINE).unwrap();
        let cost = solve(easy);
        release.send(()).unwrap();
        assert!(building.join().unwrap().is_some());
        cost
    })
}

#[test]
fn an_instance_of_the_same_puzzle_goes_on_without_the_table() {
    let solver = eight().heuristic("dear", |_, setup| {
        setup.afford(Duration::from_micros(200))?;
        setup.progress().advance("dear", 0, 1);
        Ok(BuiltinHeuristic)
    });
    let solver = solver.open(&Options::new()).unwrap();
    assert_eq!(cost_meanwhile(&solver, (HARD, "auto"), (EASY, "auto")), Some(1));
}

#[test]
fn an_instance_of_another_puzzle_builds_its_own_table() {
    let solver = builtin::hanoi().open(&Options::new()).unwrap();
    assert_eq!(cost_meanwhile(&solver, ("1 1 1 1 1 1", "pdb"), ("1 1 1", "pdb")), Some(5));
}

#[test]
fn an_instance_of_another_puzzle_goes_on_without_a_table_that_they_share() {
    // Eleven and twelve discs both have the table of ten. Four loose discs are worth a look at it.
    let solver = builtin::hanoi().open(&Options::new()).unwrap();
    let (hard, easy) = ("1 4 4 4 4 4 4 4 4 4 4", "1 1 1 1 4 4 4 4 4 4 4 4");
    assert_eq!(cost_meanwhile(&solver, (hard, "pdb-small"), (easy, "auto")), Some(9));
}
