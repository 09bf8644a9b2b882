//! What each of the special engines is for.

use deepen::heuristic::Zero;
use deepen::puzzle::{Random, Rng};
use deepen::puzzles::tiles::{Goal, Tiles};
use deepen::{Cost, Engine, Limits, Problem, TieBreak};

use super::{Graph, Kind, hardest_eight};
use crate::support::shared_data;

#[test]
fn bidirectional_search_expands_under_a_tenth_of_what_bfs_does() {
    let (puzzle, mut rng) = (Tiles::new(3, 3, Goal::BlankFirst).unwrap(), Rng::new(4));
    for _ in 0..10 {
        let problem = Problem::new(&puzzle, puzzle.random_state(&mut rng)).with_heuristic(&Zero);
        let [both, one] = [Kind::Bidirectional, Kind::Bfs].map(|e| e.search(&problem).unwrap());
        assert_eq!(both.outcome(), one.outcome());
        let (both, one) = (both.statistics(), one.statistics());
        assert!(10 * both.expanded() < one.expanded(), "{both:?} against {one:?}");
    }
}

#[test]
fn bts_is_ida_while_iterations_double() {
    let (puzzle, board) = hardest_eight();
    let [ida, bts] = Kind::DEPTH_FIRST.map(|e| e.search(&Problem::new(&puzzle, board)).unwrap());
    assert_eq!(bts.outcome(), ida.outcome());
    assert_eq!(bts.statistics().generated(), ida.statistics().generated());
}

/// On a chain of n states IDA* generates n²/2 nodes; the paper bounds BTS by a multiple of n log n.
#[test]
fn bts_is_nearly_linear_where_each_iteration_of_ida_gains_one_node() {
    const LENGTH: usize = 20_000;
    let mut rng = Rng::new(5);
    let steps = (0..LENGTH).map(|at| (at, at + 1, 1 + rng.below(1_000_000) as Cost));
    let (chain, limits) =
        (Graph::new(steps, &[LENGTH]), Limits::new().with_nodes(50 * LENGTH as u64));
    let [ida, bts] =
        Kind::DEPTH_FIRST.map(|e| e.search(&Problem::new(&chain, 0).with_limits(&limits)).unwrap());
    assert_eq!(bts.solution().map(deepen::search::Solution::cost), chain.distance(0));
    assert!(ida.solution().is_none());
}

#[test]
#[ignore = "needs ../shared/data"]
fn weighted_astar_is_within_twice_the_optimum_on_korfs_hundred() {
    let read = |name| std::fs::read_to_string(shared_data("tiles").join(name)).unwrap();
    let (boards, costs) = (read("korf100.in"), read("korf100.costs"));
    let puzzle = Tiles::new(4, 4, Goal::BlankFirst).unwrap();
    let manhattan = deepen::puzzles::tiles::Manhattan::new(&puzzle);
    assert_eq!((boards.lines().count(), costs.lines().count()), (100, 100));
    for (line, least) in boards.lines().zip(costs.lines()) {
        let (_, board) = deepen::notation::parse(&puzzle, line).unwrap();
        let problem = Problem::new(&puzzle, board).with_heuristic(&manhattan);
        let report = Kind::Weighted(2.0).search(&problem.with_tie_break(TieBreak::Any)).unwrap();
        let (solution, least) = (report.solution().unwrap(), least.parse::<Cost>().unwrap());
        solution.verify(&puzzle, &board).unwrap();
        assert!((least..=2 * least).contains(&solution.cost()), "{line}");
    }
}
