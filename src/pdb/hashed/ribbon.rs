//! Distances stored by hash without their keys, using ribbon retrieval.
//!
//! Each hash picks some of 64 neighbouring slots, and its value is the exclusive or of those slots. Building the table
//! means solving these equations, which takes about a tenth more slots than there are hashes. The slots are
//! stored one bit plane at a time, so a look-up reads two words for each bit of the value.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;

use crate::setup::Setup;
use crate::threads::lock;
use crate::{Cost, Result, hardware};

/// The equations are solved in shards of about this many. Those need fewer spare slots than one large
/// system does, and they fit the processor's cache.
const SHARD: usize = 1 << 14;
const PRICE_OF_AN_ENTRY: Duration = Duration::from_nanos(50);

/// Where a ribbon lies among some words, and what its values mean.
pub(super) struct Ribbon {
    /// For every 64 slots from these on, there is a word for each plane.
    words: Range<usize>,
    planes: usize,
    /// For each shard: its first slot, and the number of slots at which its equations begin.
    shards: Vec<[u64; 2]>,
    /// The distance that each value stands for.
    levels: Vec<Cost>,
}

/// A table as it is stored.
pub(super) struct Stored {
    /// What is read when the table is loaded.
    pub shape: Vec<u64>,
    /// What look-ups read in place.
    pub words: Vec<u64>,
}

impl Ribbon {
    /// Stores at most `count` `entries`, each a hash and its distance. Equal hashes keep the least distance.
    /// Each of the `check_bits` halves the chance that any other hash seems to have a distance.
    ///
    /// The shape holds the numbers of words, planes, shards and levels, and then the shards and the levels.
    pub(super) fn solve(
        count: usize,
        entries: &mut dyn Iterator<Item = (u64, u32)>,
        check_bits: usize,
        setup: &Setup,
    ) -> Result<Stored> {
        // Lists grow by doubling, but hashes spread so evenly that few outgrow their first size.
        let (shards, each) = (count / SHARD + 1, count / (count / SHARD + 1));
        let _lists = setup.memory().reserve((count + count / 16) * size_of::<(u64, u32)>())?;
        let mut lists = (0..shards).map(|_| Vec::with_capacity(each + each / 16)).collect_vec();
        let mut levels = foldhash::HashSet::default();
        for (hash, distance) in entries {
            lists[split(hash, shards as u64).0 as usize].push((hash, distance));
            levels.insert(distance as usize);
        }
        let levels = levels.into_iter().sorted_unstable().collect_vec();
        let planes = levels.len().next_power_of_two().ilog2() as usize + check_bits;
        let lists = lists.into_iter().map(Mutex::new).collect_vec();
        let solved = setup.in_parallel(shards, |shard| {
            let mut list = std::mem::take(&mut *lock(&lists[shard]));
            setup.count(PRICE_OF_AN_ENTRY * list.len() as u32)?;
            list.sort_unstable();
            list.dedup_by_key(|entry| entry.0);
            let value =
                |distance| levels.partition_point(|&level| level < distance as usize) as u64;
            let list = list.into_iter().map(|(hash, distance)| (hash, value(distance)));
            Ok(solve_shard(&list.collect_vec(), shards as u64, planes))
        })?;
        let (mut shape, mut first, mut words) =
            (vec![0, planes as u64, shards as u64, levels.len() as u64], 0, Vec::new());
        for (starts, own) in solved {
            shape.extend([first, starts]);
            first += 64 * blocks_for(starts) as u64;
            words.extend(own);
        }
        shape[0] = words.len() as u64;
        shape.extend(levels.into_iter().map(|level| level as u64));
        Ok(Stored { shape, words })
    }

    /// Reads the next ribbon from `shape`. Its words begin at `first_word`, which is advanced past them.
    pub(super) fn read(shape: &mut impl Iterator<Item = u64>, first_word: &mut usize) -> Self {
        let [words, planes, shards, levels] = [(); 4].map(|()| shape.next().unwrap_or(0) as usize);
        let shards =
            shape.take(2 * shards).tuples().map(|(first, starts)| [first, starts]).collect();
        *first_word += words;
        Self {
            words: *first_word - words..*first_word,
            planes,
            shards,
            levels: shape.take(levels).collect(),
        }
    }

    /// The distance for `hash`. One that was never stored gives `None`, or by chance any distance.
    #[inline(always)]
    pub(super) fn get(&self, words: &[u8], hash: u64) -> Option<Cost> {
        let (slot, (picks, check)) = (self.first_slot(hash), equation(hash));
        let picks = u128::from(picks) << (slot % 64);
        let words = &words.as_chunks().0[self.first_word(slot)..][..2 * self.planes];
        let (low, high) = words.split_at(self.planes);
        let mut value = 0;
        for (&low, &high) in low.iter().zip(high) {
            let picked = u64::from_le_bytes(low) & picks as u64
                ^ u64::from_le_bytes(high) & (picks >> 64) as u64;
            value = 2 * value + u64::from(picked.count_ones() % 2);
        }
        self.levels.get((value ^ check & ((1 << self.planes) - 1)) as usize).copied()
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, words: &[u8], hash: u64) {
        let (first, words) = (self.first_word(self.first_slot(hash)), words.as_chunks::<8>().0);
        for word in (0..2 * self.planes).step_by(8) {
            hardware::prefetch(words, first + word);
        }
        hardware::prefetch(words, (first + 2 * self.planes).wrapping_sub(1));
    }

    pub(super) fn bytes(&self) -> usize {
        self.words.len() * size_of::<u64>()
    }

    #[inline(always)]
    fn first_word(&self, slot: usize) -> usize {
        self.words.start + slot / 64 * self.planes
    }

    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        let (shard, rest) = split(hash, self.shards.len() as u64);
        let [first, starts] = self.shards[shard as usize];
        (first + split(rest, starts).0) as usize
    }
}

/// A number below `count` from the top of `hash`, and what is left of the hash.
#[inline(always)]
fn split(hash: u64, count: u64) -> (u64, u64) {
    let product = u128::from(hash) * u128::from(count);
    ((product >> 64) as u64, product as u64)
}

/// The slots that `hash` picks, which always include the first, and the bits that mask its value.
#[inline(always)]
fn equation(hash: u64) -> (u64, u64) {
    let (high, low) = split(hash, 0x9e37_79b9_7f4a_7c15);
    let (check, rest) = split(high ^ low, 0xd6e8_feb8_6659_fd93);
    (high ^ low | 1, check ^ rest)
}

fn blocks_for(starts: u64) -> usize {
    starts.div_ceil(64) as usize + 1
}

/// Adds slots until the equations can be solved. Returns the number of slots at which they may begin, and the solution.
fn solve_shard(values: &[(u64, u64)], shards: u64, planes: usize) -> (u64, Vec<u64>) {
    let mut starts = (values.len() + values.len() / 12 + 1) as u64;
    loop {
        if let Some(rows) = eliminate(values, shards, starts, planes) {
            return (starts, substitute(&rows, planes));
        }
        starts += starts / 32 + 1;
    }
}

/// For each slot, the equation that begins there, if any: the slots that it picks, and their sum.
/// `None` if some equations contradict each other.
fn eliminate(
    values: &[(u64, u64)],
    shards: u64,
    starts: u64,
    planes: usize,
) -> Option<Vec<(u64, u64)>> {
    let mut rows = vec![(0, 0); 64 * blocks_for(starts)];
    for &(hash, value) in values {
        let (mut slot, (mut picks, check)) =
            (split(split(hash, shards).1, starts).0 as usize, equation(hash));
        let mut sum = value ^ check & ((1 << planes) - 1);
        while rows[slot].0 != 0 && picks != 0 {
            (picks, sum) = (picks ^ rows[slot].0, sum ^ rows[slot].1);
            let skipped = picks.trailing_zeros() % 64;
            (slot, picks) = (slot + skipped as usize, picks >> skipped);
        }
        if picks != 0 {
            rows[slot] = (picks, sum);
        } else if sum != 0 {
            return None;
        }
    }
    Some(rows)
}

/// Solves by back substitution. Each block of 64 slots gets a word for each bit plane, the highest plane first.
fn substitute(rows: &[(u64, u64)], planes: usize) -> Vec<u64> {
    let (mut words, mut later) = (vec![0; rows.len() / 64 * planes], vec![0_u64; planes]);
    for (block, rows) in rows.chunks(64).enumerate().rev() {
        for &(picks, sum) in rows.iter().rev() {
            for (plane, slots) in later.iter_mut().rev().enumerate() {
                *slots <<= 1;
                *slots |= (u64::from((*slots & picks).count_ones()) ^ sum >> plane) & 1;
            }
        }
        words[block * planes..][..planes].copy_from_slice(&later);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::{Ribbon, Stored};
    use crate::puzzle::Rng;
    use crate::setup::Setup;

    #[test]
    fn stored_hashes_give_their_least_distance_and_others_seldom_any() {
        let mut rng = Rng::new(1);
        for (count, distances) in [(0, 1), (1, 1), (2, 2), (100, 16), (40_000, 16), (3000, 1 << 30)]
        {
            let entries: Vec<_> =
                (0..count).map(|_| (rng.next_u64(), rng.below(distances) as u32)).collect();
            let twice = entries.iter().take(5).map(|&(hash, _)| (hash, distances as u32 - 1));
            for check_bits in [0, 10] {
                let mut all = twice.clone().chain(entries.iter().copied());
                let Stored { shape, words } =
                    Ribbon::solve(count, &mut all, check_bits, &Setup::new()).unwrap();
                let ribbon = Ribbon::read(&mut shape.into_iter(), &mut 0);
                let words: Vec<_> = words.into_iter().flat_map(u64::to_le_bytes).collect();
                assert!(
                    entries
                        .iter()
                        .all(|&(hash, distance)| ribbon.get(&words, hash) == Some(distance.into()))
                );
                let strays = (0..10_000).filter_map(|_| ribbon.get(&words, rng.next_u64())).count();
                assert!(check_bits == 0 || strays < 25, "{strays} of {count}");
                assert!(count < 40_000 || 8 * ribbon.bytes() < (4 + check_bits) * count * 12 / 10);
            }
        }
    }
}
