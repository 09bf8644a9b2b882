//! The look-ahead of the derived tables, and tables of two bits an entry.

use deepen::engine::{Ida, Steppable};
use deepen::limits::Cores;
use deepen::puzzle::{Rng, walk_from_goal};
use deepen::puzzles::twisty::{Databases, Definition, Metric, Move, State, Twisty};
use deepen::setup::Setup;
use deepen::{
    Cost, Engine, Heuristic, Limits, Outcome, Problem, Puzzle, Reason, TieBreak, notation,
};
use foldhash::HashMap;

const FACE_TURNS: &str = "R U2 F' L D B2 R' U F2 D' L2 B U' R2 F D2 L' B' U R";
const QUARTER_TURNS: &str = "R U F' L D B R' U F D' L B U'";

/// Distinct pieces in both metrics, a group of two faces, and identical pieces, whose states have no inverse.
fn puzzles() -> [(Twisty, usize); 5] {
    let cube = |size| Definition::cube(size).unwrap();
    [
        (cube(3), 4),
        (cube(3).metric(Metric::Quarter), 5),
        (cube(3).searching(["U", "R"]), 9),
        (cube(2), 6),
        (cube(3).pieces("CORNERS,EDGES:1-4"), 4),
    ]
    .map(|(definition, depth)| (Twisty::new(&definition).unwrap(), depth))
}

/// By breadth-first search.
fn distances(puzzle: &Twisty, farthest: usize) -> HashMap<State, Cost> {
    let (mut all, mut layer) = (HashMap::from_iter([(puzzle.goal(), 0)]), vec![puzzle.goal()]);
    for distance in 1..=farthest as Cost {
        let children = layer.iter().flat_map(|it| puzzle.successors(it)).map(|it| it.1);
        layer = children
            .filter(|it| !all.contains_key(it) && all.insert(it.clone(), distance).is_none())
            .collect();
    }
    all
}

#[test]
fn it_refutes_just_the_costs_below_the_distance() {
    for (puzzle, depth) in puzzles() {
        let tables = Databases::build(&puzzle, 200_000, &Setup::new()).unwrap();
        let mut search = tables.look_ahead(&puzzle).unwrap();
        let (distances, mut rng) = (distances(&puzzle, depth), Rng::new(1));
        for steps in (0..=depth as u64).cycle().take(1000) {
            let state = walk_from_goal(&puzzle, steps, &mut rng).unwrap();
            let distance = distances[&state];
            for slack in distance.saturating_sub(2)..distance + 2 {
                assert_eq!(
                    search.refute(&state, None, slack, u64::MAX).lower_bound > slack,
                    slack < distance,
                    "{state:?}"
                );
            }
        }
    }
}

#[test]
fn it_gives_up_at_its_limit_of_nodes() {
    let (cube, _) = &puzzles()[0];
    let tables = Databases::build(cube, 200_000, &Setup::new()).unwrap();
    let state = walk_from_goal(cube, 100, &mut Rng::new(1)).unwrap();
    let attempt = tables.look_ahead(cube).unwrap().refute(&state, None, 14, 1000);
    assert!(attempt.lower_bound == 0 && (1000..1200).contains(&attempt.generated));
}

/// The first answer and the nodes that it took, unless those are tens of millions.
fn solve(
    puzzle: &Twisty,
    state: &State,
    heuristic: &impl Heuristic<Twisty>,
    cores: usize,
) -> Option<(Vec<Move>, u64)> {
    solve_as(TieBreak::First, puzzle, state, heuristic, cores)
}

fn solve_as(
    tie_break: TieBreak,
    puzzle: &Twisty,
    state: &State,
    heuristic: &impl Heuristic<Twisty>,
    cores: usize,
) -> Option<(Vec<Move>, u64)> {
    let limits = Limits::new().with_cores(Cores::new(cores)).with_nodes(20_000_000);
    let problem =
        Problem::new(puzzle, state.clone()).with_heuristic(heuristic).with_limits(&limits);
    let report = Ida::new().search(&problem.with_tie_break(tie_break)).unwrap();
    Some((report.solution()?.moves().to_vec(), report.statistics().generated()))
}

/// The cube after the first so many `moves` of a scramble.
fn scrambled(cube: &Twisty, scramble: &str, moves: usize) -> State {
    notation::parse(cube, &scramble.split(' ').take(moves).collect::<Vec<_>>().join(" ")).unwrap().1
}

#[test]
fn the_first_answer_of_a_large_search_is_that_of_the_plain_one() {
    let [(face, _), (quarter, _), ..] = puzzles();
    let cases = [(face, FACE_TURNS, 12, 3 << 20), (quarter, QUARTER_TURNS, 13, 200_000)];
    for (cube, scramble, moves, bytes) in cases {
        let (tables, state) = (
            Databases::build(&cube, bytes, &Setup::new()).unwrap(),
            scrambled(&cube, scramble, moves),
        );
        let plain = |state: &State| tables.estimate(&cube, state).0;
        let (expected, plain_nodes) = solve(&cube, &state, &plain, 1).unwrap();
        let [one, two] = [1, 2].map(|cores| solve(&cube, &state, &tables, cores).unwrap());
        assert_eq!([&one.0, &two.0], [&expected; 2]);
        assert_ne!(one.1, plain_nodes, "the search was too small to look ahead");
    }
}

#[test]
fn any_answer_of_a_large_search_is_as_short_as_the_first() {
    let (cube, _) = &puzzles()[0];
    let tables = Databases::build(cube, 200_000, &Setup::new()).unwrap();
    let state = scrambled(cube, FACE_TURNS, 11);
    let (first, first_nodes) = solve(cube, &state, &tables, 1).unwrap();
    for cores in [1, 2] {
        let (moves, nodes) = solve_as(TieBreak::Any, cube, &state, &tables, cores).unwrap();
        assert_eq!(moves.len(), first.len());
        assert!(cube.is_goal(&moves.iter().fold(state.clone(), |it, &mv| cube.apply(&it, mv))));
        assert_ne!(nodes, first_nodes, "the search was too small to be split into subtrees");
    }
}

#[test]
fn a_large_search_keeps_to_its_depth_limit_and_its_steps() {
    let (cube, _) = &puzzles()[0];
    let tables = Databases::build(cube, 200_000, &Setup::new()).unwrap();
    let (state, limits) =
        (scrambled(cube, FACE_TURNS, 20), Limits::new().with_cores(Cores::new(1)));
    let problem =
        |limits| Problem::new(cube, state.clone()).with_heuristic(&tables).with_limits(limits);
    let shallow = limits.clone().with_depth(5).with_nodes(3_000_000);
    let report = Ida::new().search(&problem(&shallow)).unwrap();
    assert!(matches!(report.outcome(), Outcome::Stopped { reason: Reason::Depth, .. }));

    let mut search = Ida::new().start(&problem(&limits));
    while search.statistics().generated() < 2_000_000 {
        let before = search.statistics().expanded();
        search.advance(1000).unwrap();
        assert!(search.statistics().expanded() - before <= 1000);
    }
}

#[test]
fn a_large_table_fills_its_memory_and_gives_the_answers_of_a_small_one() {
    const BYTES: usize = 19 << 20;
    let (cube, mut rng) = (&puzzles()[0].0, Rng::new(3));
    let [small, large] =
        [1 << 20, BYTES].map(|bytes| Databases::build(cube, bytes, &Setup::new()).unwrap());
    assert!((BYTES / 100 * 98..=BYTES).contains(&large.bytes()), "{large:?}");
    for steps in 0..13 {
        let state = walk_from_goal(cube, steps, &mut rng).unwrap();
        assert_eq!(
            solve(cube, &state, &large, 1).unwrap().0,
            solve(cube, &state, &small, 1).unwrap().0
        );
    }
    // Rokicki gives a mean of 9.84 for nxopt's table of this pattern, which shares no entries.
    let far =
        (0..1000).map(|_| large.estimate(cube, &walk_from_goal(cube, 99, &mut rng).unwrap()).0);
    assert!((9700..9900).contains(&far.sum::<Cost>()));
}

#[test]
fn it_adds_little_work_where_only_the_small_table_sees_the_scramble() {
    let (cube, _) = &puzzles()[0];
    let tables = Databases::build(cube, 19 << 20, &Setup::new()).unwrap();
    let state = scrambled(cube, "R2 B D' U' L2 F2 D2 B2 L2 F2 D' U", 12);
    let plain = |state: &State| tables.estimate(cube, state).0;
    let (expected, plain_nodes) = solve(cube, &state, &plain, 1).unwrap();
    let (moves, nodes) = solve(cube, &state, &tables, 1).unwrap();
    assert_eq!(moves, expected);
    assert!(nodes < plain_nodes / 2 * 3, "{nodes} against {plain_nodes}");
}

/// In the quarter metric, symmetry makes the first layer of a table a single entry.
#[test]
fn two_bits_give_higher_estimates_than_a_small_exact_table_in_the_quarter_metric() {
    let (cube, _) = &puzzles()[1];
    let [small, large] = [3 << 20, 24 << 20].map(|bytes| {
        let (tables, mut rng) =
            (Databases::build(cube, bytes, &Setup::new()).unwrap(), Rng::new(4));
        let far = (0..200).map(|steps| walk_from_goal(cube, 100 + steps, &mut rng).unwrap());
        far.map(|state| tables.estimate(cube, &state).0).sum::<Cost>()
    });
    assert!(large > small + 100, "{large} against {small}");
}
