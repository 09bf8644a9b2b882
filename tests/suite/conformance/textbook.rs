//! What `generated` and `expanded` mean for IDA*: the counts of the plain recursion.

use std::path::Path;

use deepen::catalog::{Catalog, Entry, Kit, Playable, Solver, Strategy, builtin};
use deepen::engine::Descriptor;
use deepen::limits::Memory;
use deepen::notation::Options;
use deepen::puzzles::grid::Map;
use deepen::puzzles::psvn::{Databases, Psvn, RuleFile};
use deepen::puzzles::twisty::Definition;
use deepen::search::{Monitor, Report, Solution};
use deepen::setup::Setup;
use deepen::{Cost, Engine, Heuristic, Limits, Problem, Pruner, Puzzle, Reason, UNREACHABLE};
use itertools::iproduct;

/// IDA* as Korf (1985) gives it, with every estimate from scratch.
struct Textbook;

impl<P: Puzzle> Engine<P> for Textbook {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> deepen::Result<Report<P::Move>> {
        problem.monitored(|monitor| {
            let (mut bound, mut path) = (0, Vec::new());
            while bound < UNREACHABLE {
                let root = (problem.start(), 0, problem.pruner().start());
                match descend(problem, root, bound, &mut path, monitor)? {
                    Ok(cost) => return Ok(Some(Solution::new(path, cost))),
                    Err(next_bound) => bound = next_bound,
                }
            }
            Ok(None)
        })
    }

    fn descriptor(&self) -> Descriptor {
        Descriptor { uses_pruner: true, ..Descriptor::DEFAULT }
    }
}

/// The cost of the solution now in `path`, or else the least `f` above the bound.
fn descend<P: Puzzle, H: Heuristic<P>, R: Pruner<P>>(
    problem: &Problem<P, H, R>,
    (state, g, history): (&P::State, Cost, R::History),
    bound: Cost,
    path: &mut Vec<P::Move>,
    monitor: &mut Monitor,
) -> Result<Result<Cost, Cost>, Reason> {
    let puzzle = problem.puzzle();
    let f = g.saturating_add(problem.heuristic().estimate(puzzle, state).0);
    if f > bound {
        return Ok(Err(f));
    }
    if puzzle.is_goal(state) {
        return Ok(Ok(g));
    }
    monitor.expand()?;
    let mut least = UNREACHABLE;
    for mv in puzzle.moves(state) {
        let Some(history) = problem.pruner().step(puzzle, history, mv) else { continue };
        monitor.generate(1);
        path.push(mv);
        let child = (&puzzle.apply(state, mv), g + puzzle.cost(state, mv), history);
        match descend(problem, child, bound, path, monitor)? {
            Ok(cost) => return Ok(Ok(cost)),
            Err(f) => least = least.min(f),
        }
        path.pop();
    }
    Ok(Err(least))
}

fn open<P: Playable>(entry: Entry<P, impl Kit<P>>, options: &Options) -> Solver {
    entry.engine("textbook", Textbook).open(options).unwrap()
}

fn solvers() -> [Solver; 10] {
    let cube = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/cube2.psvn");
    let cube = Psvn::<32>::new(RuleFile::open(cube).unwrap()).unwrap();
    let cube = Entry::bare("*.psvn", move |_| Ok(cube.clone()))
        .heuristic("pdb", |puzzle, setup| Databases::build(puzzle, 10_000, setup))
        .reversible()
        .composable();
    [
        open(builtin::rotation(), &Options::new()),
        open(builtin::tiles(), &Options::new().with_size("3x3")),
        open(builtin::pancake(), &Options::new().with_size("8")),
        open(builtin::hanoi(), &Options::new().with_size("5")),
        open(builtin::cube(), &Options::new()),
        open(cube, &Options::new()),
        open(
            builtin::twisty("*.tws", Definition::open("samples/pyraminx.tws").unwrap()),
            &Options::new(),
        ),
        open(
            builtin::twisty("*.def", Definition::open("samples/pyraminx.tws").unwrap()),
            &Options::new(),
        ),
        open(
            builtin::twisty("*.json", Definition::open("samples/domino.json").unwrap()),
            &Options::new(),
        ),
        open(builtin::grid("*.map", Map::open("samples/rooms.map").unwrap()), &Options::new()),
    ]
}

#[test]
fn ida_finds_and_counts_what_the_plain_recursion_does() {
    let (solvers, setup) = (solvers(), Setup::new().with_memory(Memory::new(1 << 30)));
    let catalog = Catalog::builtin();
    assert!(
        catalog
            .puzzles()
            .iter()
            .map(deepen::catalog::Listing::name)
            .eq(solvers.iter().map(Solver::name))
    );
    // With a depth limit, even the smallest search goes in batches.
    let limits = Limits::new().with_nodes(150_000);
    let both_ways = [limits.clone(), limits.with_depth(1000)];
    for solver in &solvers {
        let mut largest = 0;
        let is_twisty = ["cube", "*.tws", "*.def", "*.json"].contains(&solver.name());
        // A walk on a map does not get far.
        let far = (solver.name() == "*.map").then_some(100..130).into_iter().flatten();
        let walks = [0, 2, 4, 7, 11, 18, 40].into_iter().chain(far);
        for (walk, heuristic, pruning) in iproduct!(walks, solver.heuristics(), solver.prunings()) {
            let instance = solver.generate(5, walk, Some(walk)).unwrap();
            let strategy = Strategy::new().with_heuristic(heuristic).with_pruning(pruning);
            let [textbook, ida] =
                ["textbook", "ida"].map(|name| strategy.clone().with_engine(name));
            let expected = instance.solve(&textbook, &both_ways[0], &setup).unwrap();
            let work = expected.statistics();
            if expected.cost().is_none() || work.generated() > 100_000 {
                continue;
            }
            largest = largest.max(work.generated());
            for limits in &both_ways {
                let answer = instance.solve(&ida, limits, &setup).unwrap();
                let counts = (answer.statistics().expanded(), answer.statistics().generated());
                assert_eq!(answer.moves(), expected.moves(), "{instance:?}, {ida:?}");
                // The twisty tables look ahead in a larger search, unless its depth is limited.
                if !is_twisty || limits.depth().is_some() || work.generated() < 10_000 {
                    assert_eq!(
                        counts,
                        (work.expanded(), work.generated()),
                        "{instance:?}, {ida:?}"
                    );
                }
            }
        }
        assert!(largest > 5000, "{} never widened its batches", solver.name());
    }
}
