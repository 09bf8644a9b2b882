//! An engine of your own, entered in a comparison with the built-in ones.
//!
//! `cargo run --release --example own-engine`

use deepen::catalog::builtin;
use deepen::compare::{Experiment, Summary};
use deepen::engine::Descriptor;
use deepen::notation::Options;
use deepen::search::{Monitor, Report, Solution};
use deepen::{Cost, Engine, Heuristic, Problem, Pruner, Puzzle, Reason, Result, UNREACHABLE};

/// The search recurses, so it stops before a path could overflow the stack.
const DEEPEST: usize = 1000;

/// Recursive best-first search (Korf, 1993): the order of A* in the memory of IDA*.
struct Rbfs;

impl<P: Puzzle> Engine<P> for Rbfs {
    fn search<H: Heuristic<P>, R: Pruner<P>>(
        &self,
        problem: &Problem<P, H, R>,
    ) -> Result<Report<P::Move>> {
        problem.monitored(|monitor| {
            let (state, history) = (problem.start().clone(), problem.pruner().start());
            let mut root = Node { state, cost: 0, history, value: 0 };
            Ok(descend(problem, &mut root, UNREACHABLE - 1, &mut Vec::new(), monitor)?)
        })
    }

    fn descriptor(&self) -> Descriptor {
        Descriptor { uses_pruner: true, gives_first_answer: false, ..Descriptor::DEFAULT }
    }
}

struct Node<State, History> {
    state: State,
    cost: Cost,
    history: History,
    /// No solution through this node costs less.
    value: Cost,
}

/// Searches below `node`, which `path` leads to, until its value passes `bound`.
fn descend<P: Puzzle, H: Heuristic<P>, R: Pruner<P>>(
    problem: &Problem<P, H, R>,
    node: &mut Node<P::State, R::History>,
    bound: Cost,
    path: &mut Vec<P::Move>,
    monitor: &mut Monitor,
) -> Result<Option<Solution<P::Move>>, Reason> {
    let puzzle = problem.puzzle();
    if puzzle.is_goal(&node.state) {
        return Ok(Some(Solution::new(path.clone(), node.cost)));
    }
    if path.len() == DEEPEST {
        return Err(Reason::Depth);
    }
    monitor.descend(path.len() + 1)?;
    monitor.expand()?;
    let child = |mv| {
        let history = problem.pruner().step(puzzle, node.history, mv)?;
        let (state, cost) =
            (puzzle.apply(&node.state, mv), node.cost + puzzle.cost(&node.state, mv));
        let (estimate, _) = problem.heuristic().estimate(puzzle, &state);
        let value = cost.saturating_add(estimate).max(node.value);
        Some((mv, Node { state, cost, history, value }))
    };
    let mut children: Vec<_> = puzzle.moves(&node.state).into_iter().filter_map(child).collect();
    monitor.generate(children.len() as u64);
    loop {
        children.sort_by_key(|(_, child)| child.value);
        let value_at =
            |place: usize| children.get(place).map_or(UNREACHABLE, |(_, child)| child.value);
        let (best, runner_up) = (value_at(0), value_at(1));
        if best > bound {
            node.value = best;
            return Ok(None);
        }
        let (mv, child) = &mut children[0];
        path.push(*mv);
        if let Some(solution) = descend(problem, child, bound.min(runner_up), path, monitor)? {
            return Ok(Some(solution));
        }
        path.pop();
    }
}

/// The comparison replays every solution, and fails if optimal engines disagree on a cost.
fn main() -> Result<()> {
    let solver = builtin::pancake().engine("rbfs", Rbfs).open(&Options::new().with_size("14"))?;
    let stacks = (0..20).map(|index| solver.generate(1, index, None));
    let runs = Experiment::new(&solver)
        .with_instances(stacks.collect::<Result<Vec<_>>>()?)
        .with_engines(["rbfs", "ida", "astar"])
        .with_heuristics(["gap"])
        .run()?;
    println!("{}", Summary::new(runs)?);
    Ok(())
}
