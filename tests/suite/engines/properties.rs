//! Every engine on seeded random graphs, against `pathfinding` and brute force.

use deepen::engine::AllSolutions;
use deepen::search::Report;
use deepen::{Engine, Error, Limits, Outcome, Problem, Puzzle, Reason, TieBreak, UNREACHABLE};

use super::graph::BestPairs;
use super::{Graph, Kind, stop};

fn graphs() -> impl Iterator<Item = (u64, Graph)> {
    (0..3000).map(|seed| (seed, Graph::random(seed)))
}

/// `None` if BFS refuses the costs, as it may.
fn search(engine: Kind, graph: &Graph, tie_break: TieBreak, limits: &Limits) -> Option<Report<u8>> {
    let problem = Problem::new(graph, 0).with_tie_break(tie_break).with_limits(limits);
    match engine.search(&problem.with_pruner(&BestPairs)) {
        Err(Error::Unsupported(_)) if engine == Kind::Bfs && !graph.has_even_costs() => None,
        report => Some(report.unwrap()),
    }
}

#[test]
fn the_graphs_hold_every_awkward_case() {
    let count = |case: fn(&Graph) -> bool| graphs().filter(|(_, graph)| case(graph)).count();
    let is_inconsistent = |graph: &Graph| {
        graph.moves(&0).into_iter().any(|mv| {
            let after = graph.heuristic(&graph.apply(&0, mv)).saturating_add(graph.cost(&0, mv));
            graph.distance(0).is_some() && graph.heuristic(&0) > after
        })
    };
    let counts = [
        count(|graph| graph.distance(0).is_none()),
        count(|graph| graph.distance(0) == Some(0)),
        count(|graph| graph.distance(0) > Some(1_000_000)),
        count(|graph| graph.optimal_solutions().len() > 2),
        count(|graph| (1..graph.size()).any(|state| graph.heuristic(&state) == UNREACHABLE)),
        count(is_inconsistent),
    ];
    assert!(counts.iter().all(|&count| count >= 50), "{counts:?}");
}

#[test]
fn optimal_engines_give_the_least_cost_and_the_first_answer() {
    let limits = Limits::new().with_nodes(3000);
    let (mut solvable, mut unfinished) = (0, 0);
    for (seed, graph) in graphs() {
        let (least, solutions) = (graph.distance(0), graph.optimal_solutions());
        solvable += usize::from(least.is_some());
        for (engine, tie_break) in
            itertools::iproduct!(Kind::OPTIMAL, [TieBreak::First, TieBreak::Any])
        {
            let case = format!("{engine:?}, {tie_break:?}, seed {seed}");
            let Some(report) = search(engine, &graph, tie_break, &limits) else { continue };
            if let Some((reason, lower_bound)) = stop(&report) {
                // Cycles keep only the depth-first engines busy.
                assert!(Kind::DEPTH_FIRST.contains(&engine) && reason == Reason::Nodes, "{case}");
                assert!(least.is_none_or(|least| lower_bound <= least), "{case}");
                unfinished += usize::from(least.is_some());
                continue;
            }
            assert_eq!(report.solution().map(deepen::search::Solution::cost), least, "{case}");
            let Some(solution) = report.solution() else { continue };
            solution.verify(&graph, &0).expect(&case);
            assert_eq!(solution.suboptimality(), None, "{case}");
            if tie_break == TieBreak::First {
                assert_eq!(solution.moves(), solutions[0], "{case}");
            }
        }
    }
    assert!(unfinished < solvable / 20, "{unfinished} searches of {solvable} graphs");
}

#[test]
fn weighted_astar_keeps_within_its_weight_and_says_so() {
    let mut dearer = 0;
    for ((seed, graph), weight) in graphs().zip([1.0, 1.1, 2.0, 1e6].into_iter().cycle()) {
        let report = search(Kind::Weighted(weight), &graph, TieBreak::Any, &Limits::new()).unwrap();
        let Some(least) = graph.distance(0) else {
            assert_eq!(*report.outcome(), Outcome::Unsolvable, "seed {seed}");
            continue;
        };
        let solution = report.solution().unwrap();
        solution.verify(&graph, &0).unwrap();
        assert!(solution.cost() as f64 <= weight * least as f64, "seed {seed}");
        assert_eq!(solution.suboptimality(), Some(weight));
        dearer += usize::from(solution.cost() > least);
    }
    assert!(dearer > 0, "the weight never mattered");
}

#[test]
fn a_search_stopped_at_any_point_gives_a_true_lower_bound() {
    for (seed, graph) in graphs().take(1000) {
        let Some(least) = graph.distance(0) else { continue };
        let engines = Kind::OPTIMAL.into_iter().chain([Kind::Weighted(3.0)]);
        for (engine, nodes) in itertools::iproduct!(engines, [0, 1, 2, 4, 7, 12, 20, 50]) {
            let report = search(engine, &graph, TieBreak::First, &Limits::new().with_nodes(nodes));
            if let Some((_, lower_bound)) = report.as_ref().and_then(stop) {
                assert!(lower_bound <= least, "{engine:?}, {nodes} nodes, seed {seed}");
            }
        }
    }
}

#[test]
fn a_depth_limit_stops_a_search_but_never_changes_its_answer_unmarked() {
    for (seed, graph) in graphs().take(1500) {
        let (least, solutions) = (graph.distance(0), graph.optimal_solutions());
        let Some((least, first)) = least.zip(solutions.first()) else { continue };
        for (engine, depth) in itertools::iproduct!(Kind::OPTIMAL, 0..6) {
            let case = format!("{engine:?}, depth {depth}, seed {seed}");
            let limits = Limits::new().with_depth(depth);
            let Some(report) = search(engine, &graph, TieBreak::First, &limits) else { continue };
            if let Some((reason, lower_bound)) = stop(&report) {
                assert!(reason == Reason::Depth && lower_bound <= least, "{case}");
                assert!(first.len() > depth || !graph.has_even_costs(), "{case}");
            } else if let Some(other) = report.solution().filter(|it| it.is_perhaps_not_first()) {
                assert!(other.cost() == least && other.moves().len() <= depth, "{case}");
            } else {
                assert_eq!(report.solution().expect(&case).moves(), first, "{case}");
                assert!(first.len() <= depth, "{case}");
            }
        }
    }
}

#[test]
fn all_solutions_are_those_of_brute_force_in_order() {
    for (seed, graph) in graphs() {
        let problem = Problem::new(&graph, 0).with_pruner(&BestPairs);
        let listed: Vec<_> = (AllSolutions::new(&Kind::AStar, problem).unwrap())
            .map(Result::unwrap)
            .inspect(|solution| solution.verify(&graph, &0).unwrap())
            .map(|solution| solution.moves().to_vec())
            .collect();
        assert_eq!(listed, graph.optimal_solutions(), "seed {seed}");
    }
}
