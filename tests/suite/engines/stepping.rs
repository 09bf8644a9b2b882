//! Searches that are advanced a little at a time.

use std::time::Duration;

use deepen::engine::Steppable;
use deepen::limits::Cores;
use deepen::puzzle::{Random, Rng};
use deepen::puzzles::rotation::Rotation;
use deepen::search::{Event, Report, Search, Statistics};
use deepen::{Engine, Limits, Outcome, Problem};

use super::{Graph, Kind, hardest_eight};

fn counts(work: &Statistics) -> [u64; 4] {
    [work.expanded(), work.generated(), work.tie_break_expanded(), work.tie_break_generated()]
}

/// Advances by `stride` to the end, and gives the report with all events but the pauses.
fn in_strides<M: Clone>(
    mut search: Search<M>,
    stride: u64,
) -> deepen::Result<(Report<M>, Vec<Event>)> {
    let mut events = Vec::new();
    loop {
        match search.advance(stride)? {
            Event::Paused => {}
            Event::Ended => return Ok((search.finish()?, events)),
            event => events.push(event),
        }
    }
}

#[test]
fn stepping_changes_neither_the_outcome_nor_the_counts() {
    let limits = Limits::new().with_nodes(3000);
    for (seed, engine, stride) in
        itertools::iproduct!(0..300, Kind::all().collect::<Vec<_>>(), [1, 7])
    {
        let graph = Graph::random(seed);
        let problem = Problem::new(&graph, 0).with_limits(&limits);
        let (whole, stepped) =
            (engine.search(&problem), in_strides(engine.start(&problem), stride));
        let (Ok(whole), Ok((stepped, _))) = (&whole, &stepped) else {
            assert_eq!(whole.unwrap_err().to_string(), stepped.unwrap_err().to_string());
            continue;
        };
        assert_eq!(stepped.outcome(), whole.outcome(), "{engine:?} on {seed}");
        if !matches!(whole.outcome(), Outcome::Stopped { .. }) {
            assert_eq!(
                counts(stepped.statistics()),
                counts(whole.statistics()),
                "{engine:?} on {seed}"
            );
        }
    }
}

#[test]
fn a_step_is_one_expansion_even_where_batches_have_grown_wide() {
    let (puzzle, board) = hardest_eight();
    for engine in Kind::all() {
        let mut search = engine.start(&Problem::new(&puzzle, board));
        let expanded = |search: &Search<_>| search.statistics().expanded();
        while expanded(&search) < 4000 {
            search.advance(4000 - expanded(&search)).unwrap();
        }
        for before in 4000..4050 {
            assert_eq!(expanded(&search), before, "{engine:?}");
            while expanded(&search) == before {
                search.step().unwrap();
            }
        }
        assert_eq!(search.finish().unwrap().solution().unwrap().cost(), 31);
    }
}

#[test]
fn events_tell_of_rising_bounds_and_falling_costs_that_meet_the_optimum() {
    let mut improved = 0;
    for (seed, engine) in
        itertools::iproduct!(0..300, [Kind::Bts, Kind::AStar, Kind::Bidirectional])
    {
        let graph = Graph::random(seed);
        let Some(optimum) = graph.distance(0) else { continue };
        let (_, events) = in_strides(engine.start(&Problem::new(&graph, 0)), u64::MAX).unwrap();
        let (mut bounds, mut costs) = (Vec::new(), Vec::new());
        for event in events {
            match event {
                Event::LowerBound(bound) => bounds.push(bound),
                Event::BetterSolution(cost) => costs.push(cost),
                other => panic!("{other:?}"),
            }
        }
        assert!(bounds.is_sorted_by(|a, b| a < b) && bounds.last() <= Some(&optimum), "{bounds:?}");
        assert!(costs.is_sorted_by(|a, b| a > b) && costs.last() == Some(&optimum), "{costs:?}");
        improved += usize::from(costs.len() > 1);
    }
    assert!(improved > 0);
}

#[test]
fn a_search_on_several_cores_goes_on_from_each_pause() {
    let (puzzle, mut rng) = (Rotation::new(), Rng::new(2));
    let (limits, mut large) = (Limits::new().with_cores(Cores::new(3)), 0);
    while large < 3 {
        let problem = Problem::new(&puzzle, puzzle.random_state(&mut rng));
        let alone = Kind::Ida.search(&problem).unwrap();
        large += usize::from(alone.statistics().generated() > 400_000);
        let problem = problem.with_limits(&limits);
        for (engine, stride) in itertools::iproduct!(Kind::DEPTH_FIRST, [97, 15_000]) {
            let (report, _) = in_strides(engine.start(&problem), stride).unwrap();
            assert_eq!(report.outcome(), alone.outcome(), "{engine:?} by {stride}");
        }
    }
}

#[test]
fn pausing_several_threads_loses_no_node_and_repeats_none() {
    let no_way_out = Graph::new((0..17).flat_map(|state| [(state, state + 1, 1); 2]), &[18]);
    let limits = Limits::new().with_cores(Cores::new(3));
    let whole = Kind::Ida.search(&Problem::new(&no_way_out, 0)).unwrap();
    let search = Kind::Ida.start(&Problem::new(&no_way_out, 0).with_limits(&limits));
    let (paused, _) = in_strides(search, 12_000).unwrap();
    assert_eq!(counts(paused.statistics()), counts(whole.statistics()));
}

#[test]
fn the_time_between_steps_does_not_count() {
    let (puzzle, board) = hardest_eight();
    let mut search = Kind::AStar.start(&Problem::new(&puzzle, board));
    search.advance(10).unwrap();
    let before = search.statistics().time();
    std::thread::sleep(Duration::from_millis(5));
    assert_eq!(search.statistics().time(), before);
}
