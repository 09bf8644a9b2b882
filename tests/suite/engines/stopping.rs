//! What a stopped search keeps, and how soon it stops.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use deepen::engine::Pathfinding;
use deepen::puzzles::tiles::Board;
use deepen::{Engine, Error, Limits, Outcome, Problem, Puzzle, Reason};

use super::{Graph, Kind, hard_board, hardest_eight, stop};
use crate::support::{Deepen, records};

#[test]
fn a_search_stopped_in_its_second_pass_keeps_the_solution_of_its_first() {
    let (puzzle, board) = hardest_eight();
    for engine in [Kind::AStar, Kind::Bidirectional] {
        let first_pass =
            engine.search(&Problem::new(&puzzle, board)).unwrap().statistics().generated();
        let limits = Limits::new().with_nodes(first_pass + 10);
        let report = engine.search(&Problem::new(&puzzle, board).with_limits(&limits)).unwrap();
        assert_eq!((stop(&report), report.solution()), (Some((Reason::Nodes, 31)), None));
        let best = report.outcome().best().unwrap();
        assert_eq!(best.cost(), 31);
        best.verify(&puzzle, &board).unwrap();
    }
}

#[test]
fn whatever_a_stopped_search_keeps_is_a_solution_that_claims_nothing() {
    for engine in [Kind::Bts, Kind::AStar, Kind::Bidirectional] {
        let mut kept = 0;
        for (seed, nodes) in itertools::iproduct!(0..400, [2, 4, 8, 16, 32, 64]) {
            let (graph, limits) = (Graph::random(seed), Limits::new().with_nodes(nodes));
            let report = engine.search(&Problem::new(&graph, 0).with_limits(&limits)).unwrap();
            if let Outcome::Stopped { best: Some(best), .. } = report.outcome() {
                best.verify(&graph, &0).unwrap();
                assert_eq!(best.suboptimality(), Some(f64::INFINITY));
                kept += 1;
            }
        }
        assert!(kept > 0, "{engine:?}");
    }
}

#[test]
fn the_command_line_shows_the_best_solution_so_far() {
    let solve = |format| {
        let options = "--engine astar --heuristic manhattan --node-limit 18000";
        let run = Deepen::new().run(
            &format!("solve tiles --goal blank-first {options} --format {format}"),
            "8 0 6 5 4 7 2 3 1",
        );
        assert_eq!(run.code, Some(3));
        run.out
    };
    let record = &records(&solve("jsonl"))[0];
    assert_eq!((&record["outcome"], &record["best_cost"]), (&"stopped".into(), &31.into()));
    assert!(record.get("cost").is_none() && record["best_moves"].as_array().unwrap().len() == 31);
    let text = solve("text");
    assert!(text.starts_with("stopped: ") && text.contains("; the best so far is 31: "), "{text}");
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
