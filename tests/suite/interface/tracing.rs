//! Traces, iterations, and puzzles that draw a map.

use std::sync::Mutex;
use std::time::Duration;

use deepen::engine::Ida;
use deepen::notation::{Misread, Notation, Words};
use deepen::search::{Cut, Iteration, Observer, Statistics};
use deepen::trace::{Event, Node, Round, Row, Trace};
use deepen::{Cost, Engine, Problem, Puzzle, Result};

/// Walk along a corridor to its cell 2.
struct Corridor;

impl Puzzle for Corridor {
    type State = usize;
    type Move = usize;

    fn moves(&self, _: &usize) -> impl IntoIterator<Item = usize> {
        [1]
    }

    fn apply(&self, cell: &usize, step: usize) -> usize {
        cell + step
    }

    fn is_goal(&self, &cell: &usize) -> bool {
        cell == 2
    }
}

impl Notation for Corridor {
    fn read(&self, words: &Words) -> Result<(Self, usize), Misread> {
        words.to_array().map(|[cell]| (Self, cell))
    }

    fn write(&self, cell: &usize) -> String {
        cell.to_string()
    }

    fn draw_map(&self) -> Option<String> {
        Some("...#".into())
    }

    fn place_on_map(&self, &cell: &usize) -> Option<(usize, usize)> {
        Some((cell, 0))
    }
}

struct Iterations(Mutex<Vec<Iteration>>);

impl Observer for Iterations {
    fn iteration_begun(&self, iteration: Iteration, _: &Statistics) {
        self.0.lock().unwrap().push(iteration);
    }
}

#[test]
fn a_trace_has_rows_and_events() -> Result<()> {
    let heard = Iterations(Mutex::default());
    let problem = Problem::new(&Corridor, 0).with_observer(&heard);
    let trace: Trace<Corridor> = Trace::new(&problem, 100).with_layer_width(1);
    let report = Ida::new().search(&trace.follow(problem))?;
    assert_eq!(*heard.0.lock().unwrap(), [0, 1, 2].map(Iteration::Bound));
    assert!(!trace.is_full() && !format!("{trace:?}").is_empty());

    let row: Row = trace.rows(report.statistics())[2];
    let (round, time): (Round, Duration) = (row.round(), row.time());
    assert_eq!(
        (round.bound(), round.iteration(), row.expanded(), row.generated()),
        (2, Some(Iteration::Bound(2)), 2, 2)
    );
    assert!(time <= report.statistics().time());

    let events: Vec<Event<usize, usize>> = trace.take_events();
    let [
        Event::Bound(_),
        Event::Start(_),
        Event::Expand(_),
        Event::Generate(node),
        ..,
        Event::Solution(2),
    ] = &events[..]
    else {
        panic!("{events:?}")
    };
    let (node, costs): (Node<usize, usize>, [Cost; 2]) = (node.clone(), [node.g(), node.h()]);
    assert_eq!(
        (node.id(), node.parent(), node.mv(), node.state(), costs),
        (1, Some(0), Some(1), &1, [1, 0])
    );
    assert_eq!((node.cut(), node.is_backward()), (Some(Cut::Bound), false));
    assert!(!events.contains(&Event::Cut(node)));
    assert_eq!(
        [Cut::Duplicate, Cut::DeadEnd, Cut::Width].map(|cut| format!("{cut:?}"))[2],
        "Width"
    );
    assert_eq!((Corridor.draw_map().unwrap().len(), Corridor.place_on_map(&1)), (4, Some((1, 0))));
    Ok(())
}

#[test]
fn an_engine_of_ones_own_names_its_iterations() -> Result<()> {
    let iterations =
        [Iteration::Depth(1), Iteration::Width(2), Iteration::Weight(1.5), Iteration::Proof];
    let trace = Trace::new(&Problem::new(&Corridor, 0), 0);
    let report = trace.follow(Problem::new(&Corridor, 0)).monitored(|monitor| {
        for iteration in iterations {
            monitor.begin_iteration(iteration);
            monitor.expand()?;
        }
        Ok(None)
    })?;
    let rows = trace.rows(report.statistics());
    assert_eq!(
        rows.iter().filter_map(|row| row.round().iteration()).collect::<Vec<_>>(),
        iterations
    );
    Ok(())
}
