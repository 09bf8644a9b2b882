//! A check copes with any type of state and move that `Puzzle` allows.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use deepen::check::{Checker, Kind, Scope, Verdict};
use deepen::puzzle::Reversible;
use deepen::setup::Setup;
use deepen::{Pruner, Puzzle};

/// A move whose hash says nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Road<'a>(&'a str);

impl Hash for Road<'_> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// One-way roads between borrowed names. The goal is "home".
struct Map<'a> {
    roads: Vec<(&'a str, &'a str)>,
    /// A town that `predecessors` leaves out.
    forgotten: &'a str,
}

impl<'a> Map<'a> {
    fn new(text: &'a str) -> Self {
        let roads = text.split_whitespace().map(|road| road.split_once('>').unwrap()).collect();
        Self { roads, forgotten: "" }
    }
}

impl<'a> Puzzle for Map<'a> {
    type State = &'a str;
    type Move = Road<'a>;

    fn moves(&self, town: &&'a str) -> impl IntoIterator<Item = Road<'a>> {
        self.roads.iter().filter(move |(from, _)| from == town).map(|&(_, to)| Road(to))
    }

    fn apply(&self, _: &&'a str, Road(to): Road<'a>) -> &'a str {
        to
    }

    fn is_goal(&self, &town: &&'a str) -> bool {
        town == "home"
    }
}

impl<'a> Reversible for Map<'a> {
    fn goals(&self) -> impl IntoIterator<Item = &'a str> {
        ["home"]
    }

    fn predecessors(&self, town: &&'a str) -> impl IntoIterator<Item = (&'a str, Road<'a>)> {
        let roads =
            self.roads.iter().filter(move |(from, to)| to == town && *from != self.forgotten);
        roads.map(|&(from, to)| (from, Road(to)))
    }
}

/// Rejects every road to one town.
struct Avoids(&'static str);

impl<'a> Pruner<Map<'a>> for Avoids {
    type History = ();

    fn start(&self) {}

    fn step(&self, _: &Map<'a>, (): (), Road(to): Road<'a>) -> Option<()> {
        (to != self.0).then_some(())
    }
}

fn run<P: Puzzle>(checker: Checker<P>) -> Verdict {
    checker.run(&Scope::new().with_states(1000), &Setup::new()).unwrap()
}

#[test]
fn borrowed_moves_are_ordered_by_ord_and_not_as_they_are_met() {
    let text = String::from("gate>z fork>a fork>z a>home z>home");
    let map = Map::new(&text);
    let avoiding =
        |town| run(Checker::new(&map).starts(["gate", "fork"]).pruner("mine", Avoids(town)));
    let verdict = avoiding("a");
    let [finding] = verdict.findings() else { panic!("{verdict}") };
    assert_eq!(finding.kind(), Kind::LostFirstAnswer);
    assert_eq!(finding.moves(), [r#"Road("a")"#, r#"Road("home")"#]);
    assert_eq!(avoiding("z").findings()[0].state(), Some(r#""gate""#));
}

#[test]
fn a_missing_predecessor_is_found_among_few_and_among_many() {
    for towns in [3, 300] {
        let text = (0..towns).map(|town| format!("{town}>home")).collect::<Vec<_>>().join(" ");
        let check = |map| run(Checker::new(&map).reversible().starts(["1", "2"]));
        check(Map::new(&text)).assert_passed();
        let verdict = check(Map { forgotten: "2", ..Map::new(&text) });
        let [finding] = verdict.findings() else { panic!("{verdict}") };
        assert_eq!((finding.kind(), finding.state()), (Kind::Predecessors, Some(r#""2""#)));
    }
}

/// Counts down to 0 by up to nine. Its states share one `Arc`, whose count says how many live.
#[derive(Default)]
struct Census {
    most_alive: AtomicUsize,
}

impl Puzzle for Census {
    type State = (u32, Arc<()>);
    type Move = u32;

    fn moves(&self, (n, _): &Self::State) -> impl IntoIterator<Item = u32> {
        1..=9.min(*n)
    }

    fn apply(&self, (n, shared): &Self::State, step: u32) -> Self::State {
        self.most_alive.fetch_max(Arc::strong_count(shared), Ordering::Relaxed);
        (n - step, Arc::clone(shared))
    }

    fn is_goal(&self, (n, _): &Self::State) -> bool {
        *n == 0
    }
}

#[test]
fn a_check_keeps_few_more_states_than_it_explores_and_drops_them_all() {
    let (puzzle, shared) = (Census::default(), Arc::new(()));
    let verdict = run(Checker::new(&puzzle).starts([(900, Arc::clone(&shared))]));
    assert!(verdict.passed() && verdict.is_whole(), "{verdict}");
    assert!(puzzle.most_alive.into_inner() < 2 * verdict.states());
    assert_eq!(Arc::strong_count(&shared), 1);
}
