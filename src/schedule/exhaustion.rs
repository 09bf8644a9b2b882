//! Proving an instance unsolvable beside an engine that cannot, by listing every reachable state.
//!
//! The listing runs within the engine's checks of its limits, so the engine is never paused, and its answer
//! and node counts do not change. Its time counts against the time limit.

use super::job::Subject;
use crate::Reason;
use crate::limits::{Budget, Limits, Usage};
use crate::store::{Reachable, Solvability};

/// The listing generates one node for this many of the engine's.
const NODE_SHARE: u64 = 256;
/// It generates at least and at most this many in one turn.
const SHORTEST_TURN: u64 = 64;
const LONGEST_TURN: u64 = 2048;
/// Its states may take this many bytes, times the square root of the engine's nodes. So it has no bound, and
/// yet holds only 65 MB after a billion nodes.
const BYTES_A_ROOT: u64 = 2048;
/// It grows this much more slowly if the entry says that the puzzle has more states than fit.
const RELUCTANCE: u64 = 64;
/// It leaves this share of the memory limit free for the engine.
const SPARE_SHARE: usize = 16;

/// The engine's nodes before the first turn.
pub(super) const FIRST_TURN: u64 = NODE_SHARE * SHORTEST_TURN;

pub(super) struct Exhaustion<'a> {
    states: Box<dyn Reachable + 'a>,
    /// Declared after the states, to be given back after they are freed.
    budget: Sparing<'a>,
    bytes_a_root: u64,
}

impl<'a> Exhaustion<'a> {
    pub(super) fn new(subject: &'a dyn Subject, limits: &'a Limits) -> Self {
        let is_vast = subject.known_states() > limits.memory().limit() as f64;
        Self {
            states: subject.reachable(),
            budget: Sparing { usage: Usage::default(), limits },
            bytes_a_root: if is_vast { BYTES_A_ROOT / RELUCTANCE } else { BYTES_A_ROOT },
        }
    }

    /// Lists as many states as are due after the engine has generated this many `nodes`.
    pub(super) fn take_turn(&mut self, nodes: u64) -> Result<Solvability, Reason> {
        let earned = (nodes / NODE_SHARE).saturating_sub(self.states.nodes());
        if earned < SHORTEST_TURN || self.states.bytes() as u64 > self.bytes_a_root * nodes.isqrt()
        {
            return Ok(Solvability::Unknown);
        }
        self.budget.check()?;
        self.states.advance(earned.min(LONGEST_TURN), &mut self.budget)
    }
}

/// A budget that never takes the last of the memory.
struct Sparing<'a> {
    usage: Usage,
    limits: &'a Limits,
}

impl Sparing<'_> {
    fn require_room(&self, bytes: usize) -> Result<(), Reason> {
        let memory = self.limits.memory();
        let fits = memory.available().saturating_sub(bytes) >= memory.limit() / SPARE_SHARE;
        if fits { Ok(()) } else { Err(Reason::Memory) }
    }
}

impl Budget for Sparing<'_> {
    fn reserve(&mut self, bytes: usize) -> Result<(), Reason> {
        self.require_room(bytes)?;
        self.usage.grow(bytes, self.limits.memory())
    }

    fn release(&mut self, bytes: usize) {
        self.usage.shrink(bytes, self.limits.memory());
    }

    fn check(&mut self) -> Result<(), Reason> {
        self.limits.cancel().check()?;
        self.require_room(0)
    }
}
