//! Coordinates: all patterns that moves make of one, numbered, with a table of those moves.

use std::collections::VecDeque;
use std::time::Duration;

use foldhash::HashMap;

use crate::limits::Reservation;
use crate::setup::Setup;
use crate::{Reason, Result};

const SYMMETRY_BITS: u32 = 7;
pub(crate) const MOST_SYMMETRIES: usize = 1 << SYMMETRY_BITS;
/// A pattern's key in a hash map that may be half empty.
const BYTES_A_PATTERN: usize = 34;
/// Making a pattern and looking it up.
pub(crate) const PRICE_OF_A_STEP: Duration = Duration::from_nanos(40);

/// Moves that each have an inverse and apply everywhere, and symmetries that keep the goal.
pub(crate) trait Action {
    /// It stands for its pattern.
    type State;

    fn goal(&self) -> Self::State;
    fn moves(&self) -> usize;
    /// At least the identity, which is first.
    fn symmetries(&self) -> usize;
    fn apply(&self, state: &Self::State, mv: usize) -> Self::State;
    /// A hash of the pattern of the image of `state`. Equal ones are taken for equal patterns, so
    /// the caller must check the [`Coordinate`] for patterns that share one.
    fn key(&self, state: &Self::State, symmetry: usize) -> u64;
    fn state_bytes(&self) -> usize;
}

/// A pattern, as the image of the first of its class under a symmetry.
#[derive(Clone, Copy)]
pub(crate) struct Member(pub u32);

impl Member {
    #[inline(always)]
    pub(crate) fn class(self) -> usize {
        (self.0 >> SYMMETRY_BITS) as usize
    }

    #[inline(always)]
    pub(crate) fn symmetry(self) -> usize {
        self.0 as usize % MOST_SYMMETRIES
    }
}

/// Classes are numbered as breadth-first search meets them, so the goal's is 0.
pub(crate) struct Coordinate {
    moves: usize,
    /// For the first pattern of each class, where each move leads.
    neighbours: Vec<Member>,
    members: HashMap<u64, Member>,
    memory: Reservation,
}

impl Coordinate {
    pub(crate) fn new<A: Action>(action: &A, setup: &Setup) -> Result<Self> {
        const REVIEW_EVERY: usize = 1 << 8;
        let (moves, memory) = (action.moves(), setup.memory().reserve(0)?);
        let mut it = Self { moves, neighbours: Vec::new(), members: HashMap::default(), memory };
        let (mut open, mut expanded) = (VecDeque::new(), 0);
        let meet = |members: &mut HashMap<_, _>, open: &mut VecDeque<_>, state, done: usize| {
            if let Some(&member) = members.get(&action.key(&state, 0)) {
                return Ok(member);
            }
            let class =
                u32::try_from((done + open.len()) << SYMMETRY_BITS).or(Err(Reason::Memory))?;
            for symmetry in 0..action.symmetries() {
                members
                    .entry(action.key(&state, symmetry))
                    .or_insert(Member(class | symmetry as u32));
            }
            open.push_back(state);
            Ok::<_, Reason>(Member(class))
        };
        meet(&mut it.members, &mut open, action.goal(), 0)?;
        while let Some(state) = open.pop_front() {
            expanded += 1;
            for mv in 0..moves {
                it.neighbours.push(meet(
                    &mut it.members,
                    &mut open,
                    action.apply(&state, mv),
                    expanded,
                )?);
            }
            if expanded % REVIEW_EVERY == 0 {
                setup.count(
                    PRICE_OF_A_STEP * (REVIEW_EVERY * (moves + action.symmetries())) as u32,
                )?;
                it.account(open.capacity() * action.state_bytes())?;
            }
        }
        it.neighbours.shrink_to_fit();
        it.account(0)?;
        Ok(it)
    }

    fn account(&mut self, waiting_bytes: usize) -> Result<(), Reason> {
        let own =
            self.neighbours.capacity() * size_of::<Member>() + self.members.len() * BYTES_A_PATTERN;
        self.memory.resize(own + waiting_bytes)
    }

    /// Gives up the keys of all patterns, each with its [`Member`].
    pub(super) fn take_members(&mut self) -> Result<Vec<(u64, u32)>, Reason> {
        let members =
            std::mem::take(&mut self.members).into_iter().map(|(key, it)| (key, it.0)).collect();
        self.account(0).map(|()| members)
    }

    /// The number of keys, in all classes.
    pub(crate) fn patterns(&self) -> usize {
        self.members.len()
    }

    pub(crate) fn has(&self, key: u64) -> bool {
        self.members.contains_key(&key)
    }

    pub(crate) fn classes(&self) -> usize {
        self.neighbours.len() / self.moves
    }

    pub(crate) fn moves(&self) -> usize {
        self.moves
    }

    #[inline(always)]
    pub(crate) fn neighbours(&self, class: usize) -> &[Member] {
        &self.neighbours[class * self.moves..][..self.moves]
    }

    /// A value for each class: 0 for the goal's, and for each other what `step` makes of that of the class
    /// from which it was first met, and of the move.
    pub(crate) fn follow(&self, step: impl Fn(u32, usize) -> u32) -> Vec<u32> {
        let mut values = Vec::with_capacity(self.classes());
        values.push(0);
        for class in 0..self.classes() {
            for (mv, neighbour) in self.neighbours(class).iter().enumerate() {
                if neighbour.class() == values.len() {
                    values.push(step(values[class], mv));
                }
            }
        }
        values
    }
}
