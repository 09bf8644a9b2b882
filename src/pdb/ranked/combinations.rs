//! Numbering sets.

use std::sync::Arc;

/// Sets of up to this many places are ranked by tables of their two halves.
const TABLED_PLACES: usize = 2 * HALF;
const HALF: usize = 13;
/// Unranking starts its search from a table with one entry for this many ranks.
const RANKS_PER_HINT: usize = 64;

/// Numbers the sets of `k` places out of `n`, given as bit masks, in ascending order of mask.
///
/// ```
/// use deepen::heuristic::Combinations;
///
/// let pairs = Combinations::new(4, 2).unwrap();
/// assert_eq!((pairs.count(), pairs.rank(0b0110), pairs.unrank(5)), (6, 2, 0b1100));
/// ```
#[derive(Clone, Debug)]
pub struct Combinations {
    k: usize,
    count: usize,
    method: Method,
}

#[derive(Clone, Debug)]
enum Method {
    Halves(Arc<Halves>),
    /// `binomials[place][size]` is the number of ways to choose `size` of the places below `place`.
    Binomials(Arc<[[u64; 65]]>),
}

#[derive(Debug)]
struct Halves {
    /// The rank of the first set with each high half.
    first_rank: [u32; 1 << HALF],
    /// The place of each low half among those with as many bits.
    low_rank: [u16; 1 << HALF],
    /// Low halves by their number of bits, in order.
    lows: [Vec<u16>; HALF + 1],
    /// The high halves that occur, in order, each with its first rank and its low halves' bits.
    highs: Vec<(u32, u16, u8)>,
    /// For every few ranks, where in `highs` the first of them falls.
    hints: Vec<u16>,
}

impl Combinations {
    /// `None` unless `k <= n <= 64` and the count fits a `usize`.
    pub fn new(n: usize, k: usize) -> Option<Self> {
        if k > n || n > 64 {
            return None;
        }
        let mut binomials = vec![[0_u64; 65]; n + 1];
        for place in 0..=n {
            binomials[place][0] = 1;
            for size in 1..=place {
                binomials[place][size] =
                    binomials[place - 1][size - 1] + binomials[place - 1][size];
            }
        }
        let count = usize::try_from(binomials[n][k]).ok()?;
        let method = if n <= TABLED_PLACES {
            Method::Halves(Arc::new(Halves::new(n, k)))
        } else {
            Method::Binomials(binomials.into())
        };
        Some(Self { k, count, method })
    }

    /// The number of sets.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The rank of `set`, which must have `k` of its lowest `n` bits set and no other.
    #[inline(always)]
    pub fn rank(&self, set: u64) -> usize {
        match &self.method {
            Method::Halves(halves) => {
                let half = |bits: u64| bits as usize % (1 << HALF);
                halves.first_rank[half(set >> HALF)] as usize
                    + usize::from(halves.low_rank[half(set)])
            }
            Method::Binomials(binomials) => rank_by_binomials(binomials, set),
        }
    }

    /// The set with this rank, which must be below the [`count`](Self::count).
    #[inline(always)]
    pub fn unrank(&self, rank: usize) -> u64 {
        match &self.method {
            Method::Halves(halves) => halves.unrank(rank),
            Method::Binomials(binomials) => {
                let (mut set, mut rank, mut size) = (0, rank as u64, self.k);
                for place in (0..binomials.len() - 1).rev() {
                    if size > 0 && binomials[place][size] <= rank {
                        rank -= binomials[place][size];
                        set |= 1 << place;
                        size -= 1;
                    }
                }
                set
            }
        }
    }
}

#[cold]
fn rank_by_binomials(binomials: &[[u64; 65]], mut set: u64) -> usize {
    let (mut rank, mut size) = (0, 0);
    while set != 0 {
        size += 1;
        rank += binomials[set.trailing_zeros() as usize][size];
        set &= set - 1;
    }
    rank as usize
}

impl Halves {
    #[expect(clippy::large_stack_arrays, reason = "inline arrays spare each rank a bounds check")]
    fn new(n: usize, k: usize) -> Self {
        let mut halves = Self {
            first_rank: [0; 1 << HALF],
            low_rank: [0; 1 << HALF],
            lows: Default::default(),
            highs: Vec::new(),
            hints: Vec::new(),
        };
        for low in 0..1_u16 << n.min(HALF) {
            let alike = &mut halves.lows[low.count_ones() as usize];
            halves.low_rank[usize::from(low)] = alike.len() as u16;
            alike.push(low);
        }
        let mut ranked = 0;
        for high in 0..1_u16 << n.saturating_sub(HALF) {
            halves.first_rank[usize::from(high)] = ranked as u32;
            let low_bits = k.wrapping_sub(high.count_ones() as usize);
            if let Some(lows) = halves.lows.get(low_bits) {
                halves.highs.push((ranked as u32, high, low_bits as u8));
                ranked += lows.len();
                halves.hints.resize(ranked.div_ceil(RANKS_PER_HINT), halves.highs.len() as u16 - 1);
            }
        }
        halves
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> u64 {
        let mut place = usize::from(self.hints[rank / RANKS_PER_HINT]);
        while self.highs.get(place + 1).is_some_and(|&(first, ..)| first as usize <= rank) {
            place += 1;
        }
        let (first, high, low_bits) = self.highs[place];
        u64::from(high) << HALF | u64::from(self.lows[usize::from(low_bits)][rank - first as usize])
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::Combinations;

    #[test]
    fn ranks_follow_the_order_of_the_masks() {
        for (n, k) in [(0, 0), (5, 5), (9, 4), (16, 15), (24, 3), (26, 24), (27, 2), (64, 63)] {
            let ranking = Combinations::new(n, k).unwrap();
            let mask = |places: Vec<usize>| places.iter().map(|place| 1_u64 << place).sum::<u64>();
            let all: Vec<_> = (0..n).combinations(k).map(mask).sorted().collect();
            assert_eq!(ranking.count(), all.len());
            for (rank, &set) in all.iter().enumerate() {
                assert_eq!((ranking.rank(set), ranking.unrank(rank)), (rank, set));
            }
        }
    }
}
