//! What a stopped search keeps, and how soon it stops.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use deepen::engine::Pathfinding;
use deepen::puzzles::tiles::Board;
use deepen::{Engine, Error, Limits, Outcome, Problem, Puzzle, Reason};

use super::{Graph, Kind, hard_board, hardest_eight, stop};
use crate::support::{Deepen, records};

#[test]
fn a_search_stopped_in_its_second_pass_is_solved_by_its_first() {
    let (puzzle, board) = hardest_eight();
    for engine in [Kind::AStar, Kind::Bidirectional] {
        let whole = engine.search(&Problem::new(&puzzle, board)).unwrap();
        assert!(!whole.solution().unwrap().is_perhaps_not_first());
        let first_pass = whole.statistics().generated();
        let limits = Limits::new().with_nodes(first_pass + 10);
        let report = engine.search(&Problem::new(&puzzle, board).with_limits(&limits)).unwrap();
        let best = report.solution().unwrap();
        assert_eq!(
            (best.cost(), best.suboptimality(), best.is_perhaps_not_first()),
            (31, None, true)
        );
        best.verify(&puzzle, &board).unwrap();
    }
}

#[test]
fn whatever_a_stopped_search_keeps_is_a_solution_whose_claim_is_true() {
    let (mut unproved, mut optimal) = (0, 0);
    for engine in [Kind::Bts, Kind::AStar, Kind::Bidirectional] {
        for (seed, nodes) in itertools::iproduct!(0..400, [2, 4, 8, 16, 32, 64]) {
            let (graph, limits) = (Graph::random(seed), Limits::new().with_nodes(nodes));
            let report = engine.search(&Problem::new(&graph, 0).with_limits(&limits)).unwrap();
            let Some(best) = report.outcome().best() else { continue };
            best.verify(&graph, &0).unwrap();
            if let Outcome::Stopped { .. } = report.outcome() {
                assert_eq!(best.suboptimality(), Some(f64::INFINITY));
                unproved += 1;
            } else {
                let least = Pathfinding::astar().search(&Problem::new(&graph, 0)).unwrap();
                assert_eq!(best.cost(), least.solution().unwrap().cost(), "{engine:?}, {seed}");
                optimal += usize::from(best.is_perhaps_not_first());
            }
        }
    }
    assert!(unproved > 0 && optimal > 0);
}

#[test]
fn the_command_line_marks_a_solution_that_may_not_be_the_first() {
    let solve = |format| {
        let options = "--engine astar --heuristic manhattan --node-limit 18000";
        let run = Deepen::new().run(
            &format!("solve tiles --goal blank-first {options} --format {format}"),
            "8 0 6 5 4 7 2 3 1",
        );
        run.success()
    };
    let record = &records(&solve("jsonl"))[0];
    assert_eq!((&record["outcome"], &record["cost"]), (&"solved".into(), &31.into()));
    assert!(record["perhaps_not_first"] == true && record["moves"].as_array().unwrap().len() == 31);
    let text = solve("text");
    assert!(
        text.starts_with("31: ")
            && text.ends_with("  # the least cost, but perhaps not the first answer\n"),
        "{text}"
    );
}

#[test]
fn a_slow_heuristic_is_stopped_after_about_one_expansion() {
    let ((puzzle, board), estimates) = (hard_board(), AtomicU64::new(0));
    let slow = |board: &Board| {
        estimates.fetch_add(1, Relaxed);
        std::thread::sleep(Duration::from_millis(5));
        puzzle.heuristic(board)
    };
    // The first runs out within the start's estimate, and the second during an expansion.
    for (engine, millis) in itertools::iproduct!([Kind::Ida, Kind::Bts, Kind::AStar], [1, 12]) {
        let limits = Limits::new().with_time(Duration::from_millis(millis));
        let problem = Problem::new(&puzzle, board).with_heuristic(&slow).with_limits(&limits);
        assert_eq!(stop(&engine.search(&problem).unwrap()).unwrap().0, Reason::Time);
        assert!(estimates.swap(0, Relaxed) <= 7, "{engine:?}");
    }
}

#[test]
fn both_breadth_first_searches_refuse_a_cheaper_move_in_the_last_layer() {
    let graph = Graph::new([(0, 1, 5), (0, 2, 5), (1, 3, 5), (2, 3, 1)], &[3]);
    let problem = Problem::new(&graph, 0);
    for refusal in [Kind::Bfs.search(&problem), Pathfinding::bfs().search(&problem)] {
        assert!(matches!(refusal, Err(Error::Unsupported(_))), "{refusal:?}");
    }
    let even = Graph::new([(0, 1, 5), (0, 2, 5), (1, 3, 5), (2, 3, 5), (3, 0, 1)], &[3]);
    let report = Pathfinding::bfs().search(&Problem::new(&even, 0)).unwrap();
    assert_eq!(report.solution().unwrap().cost(), 10);
}
