//! A hashed table in its final form.

use itertools::Itertools;

use super::keys;
use crate::heuristic::cache::Buffer;
use crate::limits::Memory;
use crate::pdb::KeyedDistances;
use crate::pdb::hashed::ribbon::{Ribbon, Solution};
use crate::setup::Setup;
use crate::{Cost, Reason, Result};

/// A table with more entries than this drops its keys.
const MOST_WITH_KEYS: usize = 1 << 16;
/// A pattern that a table lacks is far away, or a dead end. With these bits in place of keys, only one in
/// 256 is taken for one that it has, and gets too low an estimate.
const CHECK_BITS: usize = 8;

pub(super) struct Finished {
    distances: Distances,
    /// The distance of the patterns that it lacks.
    horizon: Cost,
}

enum Distances {
    WithKeys(KeyedDistances),
    Ribbon(Ribbon),
}

/// A table as it is stored. Its shape begins with its horizon, and with its number of keys plus one, or
/// 0 for a ribbon. The rest is the ribbon's shape, or each key plus its distance in two halves.
pub(super) fn solve(distances: &KeyedDistances, horizon: Cost, setup: &Setup) -> Result<Solution> {
    let near = distances.entries().filter(|&(_, distance)| Cost::from(distance) < horizon);
    if distances.len() <= MOST_WITH_KEYS {
        let halves =
            near.flat_map(|(key, distance)| [key as u64 | u64::from(distance), (key >> 64) as u64]);
        let halves = halves.collect_vec();
        let shape = [vec![horizon, halves.len() as u64 / 2 + 1], halves].concat();
        return Ok(Solution { shape, words: Vec::new() });
    }
    let mut entries = near.map(|(key, distance)| (keys::hash(key), distance));
    let Solution { shape, words } =
        Solution::new(distances.len(), &mut entries, CHECK_BITS, setup)?;
    Ok(Solution { shape: [vec![horizon, 0], shape].concat(), words })
}

impl Finished {
    /// The table whose `shape` comes next. See [`Ribbon::read`].
    pub fn read(
        shape: &mut impl Iterator<Item = u64>,
        first_word: &mut usize,
        memory: &Memory,
    ) -> Result<Self, Reason> {
        let (horizon, kind) = shape.next_tuple().unwrap_or_default();
        let Some(count) = kind.checked_sub(1) else {
            return Ok(Self {
                distances: Distances::Ribbon(Ribbon::read(shape, first_word)),
                horizon,
            });
        };
        let mut distances = KeyedDistances::with_room(count as usize, memory)?;
        for (low, high) in shape.take(2 * count as usize).tuples() {
            distances.lower(
                u128::from(high) << 64 | u128::from(low ^ u64::from(low as u32)),
                low as u32,
            )?;
        }
        Ok(Self { distances: Distances::WithKeys(distances), horizon })
    }

    /// Starts loading the entry for `key`.
    #[inline(always)]
    pub fn prefetch(&self, words: &Buffer, key: u128) {
        match &self.distances {
            Distances::WithKeys(distances) => distances.prefetch(key),
            Distances::Ribbon(ribbon) => ribbon.prefetch(words, keys::hash(key)),
        }
    }

    #[inline(always)]
    pub fn distance(&self, words: &Buffer, key: u128) -> Cost {
        let found = match &self.distances {
            Distances::WithKeys(distances) => distances.get(key).map(Cost::from),
            Distances::Ribbon(ribbon) => ribbon.get(words, keys::hash(key)),
        };
        found.unwrap_or(self.horizon)
    }
}
