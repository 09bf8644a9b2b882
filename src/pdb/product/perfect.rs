//! A map from known hashes to numbers that stores no keys: hash and displace, as in PTHash (Pibiri and Trani,
//! 2021). It is two reads without a branch, and lies in plain bytes, so it can be mapped from the cache.

use crate::pdb::buffer::{Buffer, BufferMut};
use crate::setup::Setup;
use crate::{Error, Result, hardware};

const KEYS_A_BUCKET: usize = 3;
/// Random keys never put this many in one bucket, and no pilot would separate many more.
const FULLEST_BUCKET: usize = 64;
/// The map's memory for each key.
pub(super) const BYTES_A_KEY: f64 = 5.2;

pub(super) struct PerfectMap {
    /// For each bucket, 16 bits that send its keys to slots of their own.
    pub pilots: Buffer,
    /// For each slot, 32 bits.
    pub values: Buffer,
}

impl PerfectMap {
    /// The map of these `entries`, whose keys are distinct and look random.
    pub(super) fn new(mut entries: Vec<(u64, u32)>, setup: &Setup) -> Result<Self> {
        let _lists = setup.memory().reserve(entries.len() * 24)?;
        entries.sort_unstable();
        let count = entries.len() / KEYS_A_BUCKET + 1;
        let bucket = |entry: &(u64, u32)| scale(entry.0, count);
        let mut by_size = vec![Vec::new(); FULLEST_BUCKET];
        for keys in entries.chunk_by(|a, b| bucket(a) == bucket(b)) {
            let unhashed =
                || Error::Invalid("the keys of patterns must look random, so hash them".into());
            by_size.get_mut(keys.len() - 1).ok_or_else(unhashed)?.push(keys);
        }
        let mut slots = entries.len() + entries.len() / 8 + 8;
        'attempt: loop {
            let mut pilots = BufferMut::zeroed(2 * count, setup.memory())?;
            let mut values = BufferMut::zeroed(4 * slots, setup.memory())?;
            let (mut is_taken, mut own) = (vec![false; slots], Vec::new());
            // The fullest buckets go first, while most slots are free.
            for keys in by_size.iter().rev().flatten() {
                setup.cancel().check()?;
                let fits = |&pilot: &u16| {
                    own.clear();
                    keys.iter().map(|&(key, _)| slot(key, pilot, slots)).all(|slot| {
                        let is_free = !is_taken[slot] && !own.contains(&slot);
                        own.push(slot);
                        is_free
                    })
                };
                let Some(pilot) = (0..=u16::MAX).find(fits) else {
                    slots += slots / 8;
                    continue 'attempt;
                };
                pilots.as_chunks_mut().0[bucket(&keys[0])] = pilot.to_le_bytes();
                for (&slot, &(_, value)) in own.iter().zip(*keys) {
                    is_taken[slot] = true;
                    values.as_chunks_mut().0[slot] = value.to_le_bytes();
                }
            }
            return Ok(Self { pilots: pilots.freeze()?, values: values.freeze()? });
        }
    }

    #[inline(always)]
    pub(super) fn reader(&self) -> MapReader<'_> {
        MapReader { pilots: self.pilots.as_chunks().0, values: self.values.as_chunks().0 }
    }
}

/// A look-up in three steps, each of which starts loading what the next reads.
#[derive(Clone, Copy)]
pub(super) struct MapReader<'a> {
    pilots: &'a [[u8; 2]],
    values: &'a [[u8; 4]],
}

impl MapReader<'_> {
    #[inline(always)]
    pub(super) fn prefetch(self, key: u64) {
        hardware::prefetch(self.pilots, scale(key, self.pilots.len()));
    }

    #[inline(always)]
    pub(super) fn slot(self, key: u64) -> usize {
        let pilot = u16::from_le_bytes(self.pilots[scale(key, self.pilots.len())]);
        let slot = slot(key, pilot, self.values.len());
        hardware::prefetch(self.values, slot);
        slot
    }

    /// An unknown key gets the value of another, or 0.
    #[inline(always)]
    pub(super) fn value(self, slot: usize) -> u32 {
        u32::from_le_bytes(self.values[slot])
    }
}

/// The place of `hash` among `count` equal shares of all hashes.
#[inline(always)]
pub(super) fn scale(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

#[inline(always)]
fn slot(key: u64, pilot: u16, slots: usize) -> usize {
    let displaced = key ^ u64::from(pilot).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    scale(displaced.wrapping_mul(0xbf58_476d_1ce4_e5b9), slots)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::puzzle::Rng;

    #[test]
    fn every_key_gets_its_own_value() {
        for count in [1, 2, 7, 1000, 50_000] {
            let mut rng = Rng::new(count.into());
            let entries = (0..count).map(|value| (rng.next_u64(), value)).collect_vec();
            let map = PerfectMap::new(entries.clone(), &Setup::new()).unwrap();
            assert!(
                entries
                    .iter()
                    .all(|&(key, value)| map.reader().value(map.reader().slot(key)) == value)
            );
        }
    }
}
