//! Which sequences of moves others can replace.

use foldhash::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

use super::rules::Rules;
use super::state::{Move, State};

/// Where a sequence of moves is legal, and what it does there.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// What it does to distinct pieces.
    state: State,
    /// Each slot in which something is forbidden, with each piece that comes there on the way. Sorted.
    visits: Vec<(usize, u8)>,
}

impl Sequence {
    pub(super) fn empty(rules: &Rules) -> Self {
        Self::visiting(rules, rules.distinct(), Vec::new())
    }

    pub(super) fn then(&self, rules: &Rules, mv: Move) -> Self {
        Self::visiting(rules, rules.apply_to_distinct(&self.state, mv.index()), self.visits.clone())
    }

    fn visiting(rules: &Rules, state: State, mut visits: Vec<(usize, u8)>) -> Self {
        for slot in rules.forbidden.iter().map(|&(slot, _)| slot).dedup() {
            let visit = (slot, state.values()[slot]);
            if let Err(place) = visits.binary_search(&visit) {
                visits.insert(place, visit);
            }
        }
        Self { state, visits }
    }

    /// Equal hashes of this many bits are taken for equal effects.
    pub(super) fn effect(&self) -> u128 {
        xxh3_128(self.state.values())
    }

    /// Whether it is legal wherever `other` is.
    pub(super) fn is_as_legal_as(&self, other: &Self) -> bool {
        is_subset(&self.visits, &other.visits)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.state.heap_bytes() + size_of_val(&self.visits[..])
    }
}

fn is_subset(some: &[(usize, u8)], all: &[(usize, u8)]) -> bool {
    some.iter().all(|visit| all.binary_search(visit).is_ok())
}

/// About the peak memory of [`followers`].
pub(super) fn most_bytes(rules: &Rules) -> usize {
    /// An entry of a hash map that is growing.
    const BYTES_A_PAIR: usize = 170;
    let guarded = rules.forbidden.iter().map(|&(slot, _)| slot).dedup().count();
    rules.moves.len().pow(2) * (BYTES_A_PAIR + 4 * guarded * size_of::<(usize, u8)>())
}

/// For each move, those that may follow it: no shorter or earlier sequence can replace the two.
pub(super) fn followers(rules: &Rules) -> Vec<Vec<Move>> {
    let (moves, empty) = ((0..rules.moves.len() as u16).map(Move), Sequence::empty(rules));
    let singles = moves.clone().map(|mv| empty.then(rules, mv)).collect_vec();
    let mut earlier = HashMap::<_, SmallVec<[Vec<_>; 1]>>::default();
    let mut is_new = |sequence: Sequence| {
        let rivals = earlier.entry(sequence.effect()).or_default();
        let is_new = !rivals.iter().any(|visits| is_subset(visits, &sequence.visits));
        rivals.extend(is_new.then_some(sequence.visits));
        is_new
    };
    for shorter in singles.iter().cloned().chain([empty]) {
        is_new(shorter);
    }
    let after =
        |first: &Sequence| moves.clone().filter(|&mv| is_new(first.then(rules, mv))).collect();
    singles.iter().map(after).collect()
}
