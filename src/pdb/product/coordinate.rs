//! Coordinates: all patterns that moves make of one, numbered, with a table of those moves.

use std::collections::VecDeque;
use std::time::Duration;

use foldhash::HashMap;

use crate::limits::Reservation;
use crate::setup::Setup;
use crate::{Error, Reason, Result};

const SYMMETRY_BITS: u32 = 7;
const MAX_MOVES: usize = 1 << 16;
/// The memory for a pattern's key in a hash map that may be half empty.
const BYTES_A_PATTERN: usize = 34;
/// The time to make a pattern and look it up.
pub(super) const PRICE_OF_A_STEP: Duration = Duration::from_nanos(40);

/// How the moves and symmetries of a puzzle act on a pattern. Both are numbered from 0.
///
/// Every move applies to every state and has an inverse. The symmetries form a group, and each maps the goal
/// to itself. The [module's page](super) has an example.
pub trait Action {
    /// A pattern, or a whole state that shows it.
    type State;

    /// The goal.
    fn goal(&self) -> Self::State;

    /// The number of moves.
    fn moves(&self) -> usize;

    /// The state after the move `mv`.
    fn apply(&self, state: &Self::State, mv: usize) -> Self::State;

    /// A hash of the pattern that `state` shows after `symmetry` is applied to it.
    ///
    /// All its bits must look random, and different patterns must have different keys, or else distances are
    /// wrong. If a pattern fits a `u64`, then `Rng::new(pattern).next_u64()` is such a key. Otherwise, compare
    /// [`Coordinate::patterns`] with the number that you expect.
    fn key(&self, state: &Self::State, symmetry: usize) -> u64;

    /// The number of symmetries. Symmetry 0 is the identity, and by default there is no other.
    fn symmetries(&self) -> usize {
        1
    }

    /// The memory that a state takes, including what it allocates.
    fn state_bytes(&self) -> usize {
        size_of::<Self::State>()
    }
}

/// A pattern, given as a class and the symmetry that takes that class's first pattern to it.
#[derive(Clone, Copy)]
pub(super) struct Member(pub u32);

impl Member {
    #[inline(always)]
    pub(super) fn class(self) -> usize {
        (self.0 >> SYMMETRY_BITS) as usize
    }

    #[inline(always)]
    pub(super) fn symmetry(self) -> usize {
        self.0 as usize % Coordinate::MAX_SYMMETRIES
    }
}

/// All patterns that the moves of an [`Action`] reach from the goal, with a table of those moves.
///
/// Patterns that are symmetric to each other form a class. Classes are numbered in the order of a
/// breadth-first search, so the goal's class is 0.
pub struct Coordinate {
    moves: usize,
    symmetries: usize,
    /// For the first pattern of each class, where each move leads.
    neighbours: Vec<Member>,
    members: HashMap<u64, Member>,
    memory: Reservation,
}

impl Coordinate {
    /// The most symmetries that an action may have.
    pub const MAX_SYMMETRIES: usize = 1 << SYMMETRY_BITS;

    /// Finds the patterns of `action`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has no moves, over 65,536 moves or too many symmetries, and [`Error::Stopped`] if the work is
    /// cancelled or out of memory.
    pub fn new<A: Action>(action: &A, setup: &Setup) -> Result<Self> {
        const REVIEW_EVERY: usize = 1 << 8;
        let (moves, memory) = (action.moves(), setup.memory().reserve(0)?);
        let symmetries = action.symmetries();
        if !(1..=MAX_MOVES).contains(&moves) || !(1..=Self::MAX_SYMMETRIES).contains(&symmetries) {
            return Err(Error::Invalid(format!(
                "a coordinate needs 1 to {MAX_MOVES} moves and 1 to {} symmetries, but has {moves} moves and {symmetries} symmetries",
                Self::MAX_SYMMETRIES
            )));
        }
        let mut it =
            Self { moves, symmetries, neighbours: Vec::new(), members: HashMap::default(), memory };
        let (mut open, mut expanded) = (VecDeque::new(), 0);
        let (mut keys, mut known) = (Vec::new(), Vec::new());
        it.add_class(action, &action.goal(), 0)?;
        open.push_back(action.goal());
        while let Some(state) = open.pop_front() {
            expanded += 1;
            keys.clear();
            keys.extend((0..moves).map(|mv| action.key(&action.apply(&state, mv), 0)));
            // The look-ups have a loop of their own, so that their cache misses overlap.
            known.extend(keys.iter().map(|key| it.members.get(key).copied()));
            for (mv, member) in known.drain(..).enumerate() {
                // An earlier move may just have led to the same class.
                if let Some(member) = member.or_else(|| it.members.get(&keys[mv]).copied()) {
                    it.neighbours.push(member);
                    continue;
                }
                let child = action.apply(&state, mv);
                let member = it.add_class(action, &child, expanded + open.len())?;
                it.neighbours.push(member);
                open.push_back(child);
            }
            if expanded % REVIEW_EVERY == 0 {
                setup.count(PRICE_OF_A_STEP * (REVIEW_EVERY * (moves + symmetries)) as u32)?;
                it.account(open.capacity() * action.state_bytes())?;
            }
        }
        it.neighbours.shrink_to_fit();
        it.account(0)?;
        Ok(it)
    }

    /// Notes the images of `state`, which is the first pattern of the class with this `number`, and gives its member.
    fn add_class<A: Action>(
        &mut self,
        action: &A,
        state: &A::State,
        number: usize,
    ) -> Result<Member, Reason> {
        let class = u32::try_from(number << SYMMETRY_BITS).or(Err(Reason::Memory))?;
        for symmetry in 0..self.symmetries {
            let member = Member(class | symmetry as u32);
            self.members.entry(action.key(state, symmetry)).or_insert(member);
        }
        Ok(Member(class))
    }

    /// A coordinate without symmetries, from the `neighbours` of each pattern in turn.
    pub(super) fn without_keys(
        moves: usize,
        neighbours: impl ExactSizeIterator<Item = u32>,
        setup: &Setup,
    ) -> Result<Self> {
        let memory = setup.memory().reserve(neighbours.len() * size_of::<Member>())?;
        let neighbours = neighbours.map(|class| Member(class << SYMMETRY_BITS)).collect();
        Ok(Self { moves, symmetries: 1, neighbours, members: HashMap::default(), memory })
    }

    /// Takes out the keys of all patterns, each with the number of its class.
    pub(super) fn take_numbers(&mut self) -> Result<Vec<(u64, u32)>, Reason> {
        Ok(self
            .take_members()?
            .into_iter()
            .map(|(key, member)| (key, member >> SYMMETRY_BITS))
            .collect())
    }

    fn account(&mut self, waiting_bytes: usize) -> Result<(), Reason> {
        let own =
            self.neighbours.capacity() * size_of::<Member>() + self.members.len() * BYTES_A_PATTERN;
        self.memory.resize(own + waiting_bytes)
    }

    /// Takes out the keys of all patterns, each with its [`Member`].
    pub(super) fn take_members(&mut self) -> Result<Vec<(u64, u32)>, Reason> {
        let members =
            std::mem::take(&mut self.members).into_iter().map(|(key, it)| (key, it.0)).collect();
        self.account(0).map(|()| members)
    }

    /// The number of different keys that were found.
    pub fn patterns(&self) -> usize {
        self.members.len()
    }

    /// Whether a pattern with this `key` was found.
    pub fn contains(&self, key: u64) -> bool {
        self.members.contains_key(&key)
    }

    /// The number of symmetry classes.
    pub fn classes(&self) -> usize {
        self.neighbours.len() / self.moves
    }

    pub(super) fn symmetries(&self) -> usize {
        self.symmetries
    }

    pub(super) fn moves(&self) -> usize {
        self.moves
    }

    #[inline(always)]
    pub(super) fn neighbours(&self, class: usize) -> &[Member] {
        &self.neighbours[class * self.moves..][..self.moves]
    }

    /// Computes a value for each class along the tree of the breadth-first search. The goal's value is 0.
    /// Any other class gets `step` of its parent's value and of the move from that parent.
    pub(super) fn follow(&self, step: impl Fn(u32, usize) -> u32) -> Vec<u32> {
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
