//! Searches as values, the containers for engines, and what else an entry can declare.

use std::time::Duration;

use deepen::catalog::{Catalog, Entry, Strategy};
use deepen::engine::{AStar, Steppable};
use deepen::limits::Budget;
use deepen::notation::Options;
use deepen::puzzle::Composable;
use deepen::search::{Driver, Event, Monitor, Observer, Report, Search, Solution, Statistics};
use deepen::setup::Setup;
use deepen::store::{ClosedList, Id, OpenList, StateStore};
use deepen::{Cost, Engine, Heuristic, Limits, Outcome, Problem, Pruner, Puzzle, Reason, Result};

use super::minimal::{Ascending, Countdown, Delegate, Half};

/// Takes ones, and then gives up on finding anything better.
struct Ones;

struct OnesDriver {
    pile: u64,
    taken: Vec<u64>,
}

impl Driver<u64> for OnesDriver {
    fn resume(&mut self, monitor: &mut Monitor) -> Result<Option<Solution<u64>>> {
        while self.pile > 0 {
            monitor.expand()?;
            self.pile -= 1;
            self.taken.push(1);
        }
        monitor.found_solution(self.taken.len() as Cost);
        Err(Reason::GaveUp.into())
    }

    fn best(&self) -> Option<Solution<u64>> {
        (self.pile == 0).then(|| Solution::new(self.taken.clone(), self.taken.len() as Cost))
    }
}

impl Engine<Countdown> for Ones {
    fn search<H: Heuristic<Countdown>, R: Pruner<Countdown>>(
        &self,
        problem: &Problem<Countdown, H, R>,
    ) -> Result<Report<u64>> {
        self.start(problem).finish()
    }
}

impl Steppable<Countdown> for Ones {
    fn start<'a, H: Heuristic<Countdown>, R: Pruner<Countdown>>(
        &self,
        problem: &Problem<'a, Countdown, H, R>,
    ) -> Search<'a, u64> {
        Search::new(problem, OnesDriver { pile: *problem.start(), taken: Vec::new() })
    }
}

#[test]
fn an_engine_of_ones_own_is_stepped_and_keeps_its_best() -> Result<()> {
    struct Ear(std::sync::mpsc::Sender<Cost>);
    impl Observer for Ear {
        fn better_solution(&self, cost: Cost, _: &Statistics) {
            self.0.send(cost).unwrap();
        }
    }
    let (sender, heard) = std::sync::mpsc::channel();
    let ear = Ear(sender);
    let mut search = Ones.start(&Problem::new(&Countdown, 4).with_observer(&ear));
    assert_eq!((search.step()?, search.advance(2)?), (Event::Paused, Event::Paused));
    assert_eq!((search.statistics().expanded(), search.best(), search.outcome()), (3, None, None));
    assert_eq!((search.step()?, search.step()?), (Event::BetterSolution(4), Event::Ended));
    let outcome = search.outcome().unwrap();
    assert!(matches!(outcome, Outcome::Stopped { reason: Reason::GaveUp, best: Some(_), .. }));
    assert_eq!((outcome.best().unwrap().moves(), heard.try_recv()), (&[1; 4][..], Ok(4)));
    assert_eq!((Reason::GaveUp.name(), Reason::Paused.name()), ("gave-up", "paused"));

    let mut astar = AStar::new().start(&Problem::new(&Countdown, 5).with_heuristic(&Half));
    assert_eq!((astar.step()?, astar.lower_bound()), (Event::LowerBound(2), 2));
    Ok(())
}

/// Counts what it is asked for.
struct Tally(usize);

impl Budget for Tally {
    fn reserve(&mut self, bytes: usize) -> Result<(), Reason> {
        self.0 += bytes;
        Ok(())
    }

    fn release(&mut self, bytes: usize) {
        self.0 -= bytes;
    }

    fn check(&mut self) -> Result<(), Reason> {
        Ok(())
    }
}

#[test]
fn states_are_stored_queued_and_closed() -> Result<()> {
    let budget = &mut Tally(0);
    let mut store = StateStore::new(&Countdown);
    store.prefetch(&7);
    assert!(
        store.is_empty()
            && store.insert(7, budget)? == (0, true)
            && store.insert(7, budget)? == (0, false)
    );
    assert_eq!((store.len(), store.find(&7), store.find(&6), store[0]), (1, Some(0), None, 7));

    let mut open = OpenList::default();
    for (f, h, item) in [(1000, 0, 'd'), (3, 2, 'c'), (3, 1, 'b'), (2, 2, 'a')] {
        open.push(f, h, item, budget)?;
    }
    assert_eq!((open.len(), open.is_empty(), OpenList::<()>::new().len()), (4, false, 0));
    assert!(std::iter::from_fn(|| open.pop(budget)).eq([
        (2, 'a'),
        (3, 'b'),
        (3, 'c'),
        (1000, 'd')
    ]));

    let mut closed = ClosedList::new(&Countdown);
    let five: Id = closed.relax(5, 0, budget)?.unwrap();
    let four = closed.follow(five, 1, budget)?.unwrap();
    let three = closed.follow(four, 1, budget)?.unwrap();
    assert_eq!((closed.g(three), closed.path(three)), (2, vec![1, 1]));
    assert_eq!(
        (closed.follow(five, 2, budget)?, closed.follow(four, 1, budget)?),
        (Some(three), None)
    );
    assert_eq!(
        (closed[three], closed.parent(three), closed.states().len()),
        (3, Some((five, 2)), 3)
    );
    assert!(budget.0 > 0);
    Ok(())
}

#[test]
fn an_entry_declares_options_parameters_and_pruners() -> Result<()> {
    let entry = || {
        Entry::bare("countdown", |_| Ok(Countdown))
            .option("mood", "WORD", "changes nothing")
            .heuristic("half", |_, _| Ok(Half))
            .baseline("half")
            .heuristic_with_parameter("over:N", |_, &by: &u64, _| Ok(move |pile: &u64| pile / by))
            .engine_with_parameter("delegate:WHY", |_: String| Ok(Delegate))
            .engine("ones", Ones)
            .pruner("ascending", |_, _| Ok(Ascending))
            .node_time(|_| Duration::from_nanos(5))
    };
    let catalog = Catalog::new()
        .with_program("piles", "1.0", "empties piles")
        .with_file_type("pile", "a file", ["zero"], move |options| entry().open(options))
        .with_file_option("pile", "mood", "WORD", "changes nothing");
    let options = Options::new().with("mood", "7");
    assert_eq!((options.get("mood"), options.parse("mood")?), (Some("7"), Some(7)));
    let instance = catalog.open("tall.pile", &options)?.parse("3")?;
    let best_moves = |engine| {
        let strategy = Strategy::new().with_engine(engine).with_heuristic("over:2");
        instance
            .solve(&strategy, &Limits::new(), &Setup::new())
            .map(|it| (it.cost(), it.best_moves()))
    };
    assert_eq!(best_moves("delegate:fun")?, (Some(2), vec!["1".into(), "2".into()]));
    assert_eq!(best_moves("ones")?, (None, vec!["1".to_owned(); 3]));

    assert!(Countdown.is_goal(&0) && Countdown.moves_key().is_none());
    assert_eq!(Countdown.sequence_heap_bytes(&Countdown.empty_sequence()), 0);
    Ok(())
}
