//! Hashes of patterns that are read straight off a state (Zobrist, 1970).
//!
//! A hash is the exclusive or of one number for each slot and the colour there. The hash of a state's symmetric
//! image, or of its inverse, uses the same numbers in another order, so neither state has to be computed.

use itertools::Itertools;

use super::arrangements::have_distinct_keys;
use super::colouring::Colouring;
use super::hashing::{Hashing, background};
use super::rules::Rules;
use super::state::State;
use super::symmetry::Symmetry;
use crate::Result;
use crate::heuristic::product::{Action, Coordinate};
use crate::setup::Setup;

pub(super) struct Key(Vec<Term>);

/// The slot also keeps the numbers of neighbouring terms out of one set of the processor's cache.
struct Term {
    slot: usize,
    /// For each value.
    numbers: [u64; 256],
}

impl Key {
    /// The hash of the pattern of a state's image under `symmetry`, or of that of its inverse. The latter
    /// needs the pattern's orbits to be groups.
    pub fn new(
        rules: &Rules,
        pattern: &Colouring,
        symmetry: &Symmetry,
        is_inverse: bool,
        hashing: Hashing,
    ) -> Self {
        let (mut terms, image) = (Vec::new(), |point| symmetry.points.of(point));
        for orbit in &rules.orbits {
            let target = rules.orbit(rules.points.slot(image(orbit.points[0])));
            if pattern.is_blank_on(target) {
                continue;
            }
            let background = background(pattern, target);
            let homes =
                (0..=u8::MAX).filter_map(|value| Some((value, orbit.home(value)?))).collect_vec();
            for &slot in &orbit.slots {
                let (mut numbers, mut counts) = ([0; 256], false);
                for &(value, home) in &homes {
                    let (at, shown) = (image(rules.points.of(slot).start), image(home));
                    let (at, shown) = if is_inverse { (shown, at) } else { (at, shown) };
                    let (at, shown) = rules.points.at_first(at, shown);
                    if pattern.of(shown) != background {
                        numbers[usize::from(value)] = hashing.number(at, pattern.of(shown));
                        counts = true;
                    }
                }
                terms.extend(counts.then_some(Term { slot, numbers }));
            }
        }
        Self(terms)
    }

    #[inline(always)]
    pub fn of(&self, state: &State) -> u64 {
        let values = state.values();
        self.0.iter().fold(0, |key, term| key ^ term.numbers[usize::from(values[term.slot])])
    }

    /// The slots that it reads.
    pub fn terms(&self) -> usize {
        self.0.len()
    }
}

/// The patterns of a colouring, in classes under `symmetries`. `None` if two of them have one key.
pub(super) fn enumerate<'a>(
    rules: &Rules,
    pattern: &Colouring,
    symmetries: impl IntoIterator<Item = &'a Symmetry>,
    hashing: Hashing,
    setup: &Setup,
) -> Result<Option<Coordinate>> {
    let keys =
        symmetries.into_iter().map(|symmetry| Key::new(rules, pattern, symmetry, false, hashing));
    let coordinate = Coordinate::new(&Keyed { rules, keys: keys.collect() }, setup)?;
    Ok(have_distinct_keys(rules, pattern, hashing, &coordinate, setup.cancel())?
        .then_some(coordinate))
}

struct Keyed<'a> {
    rules: &'a Rules,
    /// For each symmetry.
    keys: Vec<Key>,
}

impl Action for Keyed<'_> {
    type State = State;

    fn goal(&self) -> State {
        self.rules.goal.clone()
    }

    fn moves(&self) -> usize {
        self.rules.moves.len()
    }

    fn symmetries(&self) -> usize {
        self.keys.len()
    }

    fn apply(&self, state: &State, mv: usize) -> State {
        self.rules.apply(state, mv)
    }

    fn key(&self, state: &State, symmetry: usize) -> u64 {
        self.keys[symmetry].of(state)
    }

    fn state_bytes(&self) -> usize {
        size_of::<State>() + self.rules.goal.heap_bytes()
    }
}
