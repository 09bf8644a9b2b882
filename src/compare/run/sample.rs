//! Instances for a quick look at any puzzle.
//!
//! Random instances of most puzzles are too hard for some contender, and fixed scrambles suit one
//! puzzle only. So the scramble is lengthened until a contender struggles. Effort is counted in
//! nodes, which makes the choice the same on every machine, and the experiment resumable.

use super::contenders::Contenders;
use crate::catalog::{Instance, Solver};
use crate::{Error, Outcome, Reason, Result};

const COUNT: u64 = 20;
const SEED: u64 = 0;
const WALKS: [u64; 17] = [1, 2, 3, 4, 6, 8, 11, 15, 20, 26, 34, 44, 60, 80, 120, 200, 400];

/// A scramble length is easy if each contender exceeds this many nodes on at most one of the first `TRIED` instances.
const EASY_NODES: u64 = 500_000;
const TRIED: u64 = 8;

pub(crate) fn instances(solver: &Solver, contenders: &mut Contenders) -> Result<Vec<Instance>> {
    let walk = choose_walk(solver, contenders)?;
    (0..COUNT).map(|index| solver.generate(SEED, index, walk)).collect()
}

/// The length of the scramble, or `None` for random states.
fn choose_walk(solver: &Solver, contenders: &mut Contenders) -> Result<Option<u64>> {
    let can_draw = |walk| !matches!(solver.generate(SEED, 0, walk), Err(Error::Unsupported(_)));
    if !can_draw(Some(1)) || can_draw(None) && is_easy(solver, contenders, None)? {
        return Ok(None);
    }
    let mut longest = WALKS[0];
    for walk in WALKS {
        if !is_easy(solver, contenders, Some(walk))? {
            break;
        }
        longest = walk;
    }
    Ok(Some(longest))
}

fn is_easy(solver: &Solver, contenders: &mut Contenders, walk: Option<u64>) -> Result<bool> {
    let limits = contenders.node_limit(EASY_NODES);
    let all = contenders.all.clone();
    let mut hard = 0;
    for index in 0..TRIED {
        let instance = solver.generate(SEED, index, walk)?;
        for contender in all.iter().filter(|contender| contender.is_repeatable()) {
            let prepared = contenders.prepare(contender, &instance);
            match prepared.and_then(|_| contenders.solve(&contender.strategy, &instance, &limits)) {
                Ok(answer) if matches!(answer.outcome(), Outcome::Stopped { .. }) => {
                    hard += 1;
                    break;
                }
                Err(error @ Error::Stopped(Reason::Cancelled)) => return Err(error),
                // Refusals and failures are dealt with once the instances are known.
                _ => {}
            }
        }
        if hard > 1 {
            return Ok(false);
        }
    }
    Ok(true)
}
