//! Abstract states as numbers.

use super::classes::Classes;
use crate::pdb::KeyedDistances;
use crate::puzzles::psvn::rule::numbered;
use crate::puzzles::psvn::state::State;
use crate::puzzles::psvn::symmetry::Symmetry;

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

    /// The same keys for the images under `symmetry` of concrete states, whose values fall in `classes`.
    pub fn through(&self, classes: &Classes, symmetry: &Symmetry) -> Self {
        let digit = |(source, &target): (u8, &u8)| {
            let (_, worth) = self.digits.iter().find(|&&(position, _)| position == target)?;
            let classes = classes.at(target.into());
            let images = symmetry.values[..classes.len()].iter();
            Some((
                source,
                images.map(|&image| worth[usize::from(classes[usize::from(image)])]).collect(),
            ))
        };
        Self { digits: numbered(&symmetry.variables).filter_map(digit).collect() }
    }

    #[inline(always)]
    pub fn of<const WIDTH: usize>(&self, state: &State<WIDTH>) -> u128 {
        let worth =
            |(position, worth): &(u8, Box<[u128]>)| worth[usize::from(state.get(*position))];
        self.digits.iter().map(worth).sum::<u128>() + (1 << DISTANCE_BITS)
    }
}

/// The same on every platform and in every release, as stored tables depend on it.
#[inline(always)]
pub(super) fn hash(key: u128) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&key.to_le_bytes())
}
