//! Abstract states as numbers.

use super::classes::Classes;
use crate::puzzles::psvn::rule::numbered;
use crate::puzzles::psvn::state::State;
use crate::table::KeyedDistances;

/// The low bits of a key, which are left clear for a distance.
const DISTANCE_BITS: u32 = KeyedDistances::DISTANCE_BITS;

/// Reads a state as a number with a digit for each position. No key is zero.
///
/// Keys are far from dense: which states a rule file can reach is known only by searching it.
pub(super) struct Keys {
    /// A position, and what each of its values adds to the key.
    digits: Vec<(u8, Box<[u128]>)>,
}

impl Keys {
    /// The keys of states where position `p` has `sizes[p]` values.
    pub fn new(sizes: &[usize]) -> Self {
        let mut unit: u128 = 1 << DISTANCE_BITS;
        let mut digits = Vec::new();
        for (position, &size) in numbered(sizes).filter(|&(_, &size)| size > 1) {
            digits.push((position, (0..size as u128).map(|value| value * unit).collect()));
            unit *= size as u128;
        }
        Self { digits }
    }

    /// The same keys, read directly off concrete states whose values fall in `classes`.
    pub fn through(&self, classes: &Classes) -> Self {
        let digit = |(position, worth): &(u8, Box<[u128]>)| {
            let classes = classes.at(usize::from(*position)).iter();
            (*position, classes.map(|&class| worth[usize::from(class)]).collect())
        };
        Self { digits: self.digits.iter().map(digit).collect() }
    }

    #[inline(always)]
    pub fn of<const WIDTH: usize>(&self, state: &State<WIDTH>) -> u128 {
        let worth =
            |(position, worth): &(u8, Box<[u128]>)| worth[usize::from(state.get(*position))];
        self.digits.iter().map(worth).sum::<u128>() + (1 << DISTANCE_BITS)
    }
}
