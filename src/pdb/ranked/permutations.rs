//! Numbering arrangements.

/// Numbers the ordered choices of `k` different values from `0..n`, in lexicographic order.
///
/// With `k == n` these are the permutations; with fewer, the places of `k` pattern pieces.
///
/// ```
/// use deepen::heuristic::Permutations;
///
/// let pairs = Permutations::new(4, 2).unwrap();
/// assert_eq!((pairs.count(), pairs.rank(&[1, 0])), (12, 3));
///
/// let mut pair = [0; 2];
/// pairs.unrank(11, &mut pair);
/// assert_eq!(pair, [3, 2]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Permutations {
    n: usize,
    k: usize,
    count: usize,
}

impl Permutations {
    /// `None` unless `k <= n <= 64` and the count fits a `usize`.
    pub fn new(n: usize, k: usize) -> Option<Self> {
        let count =
            (n.checked_sub(k)?..n).try_fold(1, |count: usize, i| count.checked_mul(i + 1))?;
        (n <= 64).then_some(Self { n, k, count })
    }

    /// The number of choices.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The rank of the choice that the first `k` of `values` hold.
    ///
    /// # Panics
    /// If there are fewer than `k`.
    #[inline]
    pub fn rank(&self, values: &[u8]) -> usize {
        let (mut rank, mut used) = (0, 0_u64);
        for (place, &value) in values[..self.k].iter().enumerate() {
            let used_below = (used & ((1 << value) - 1)).count_ones() as usize;
            rank = rank * (self.n - place) + usize::from(value) - used_below;
            used |= 1 << value;
        }
        rank
    }

    /// Writes the choice with this rank to the first `k` of `values`.
    ///
    /// # Panics
    /// If there are fewer than `k`.
    #[inline]
    pub fn unrank(&self, mut rank: usize, values: &mut [u8]) {
        let values = &mut values[..self.k];
        for place in (0..self.k).rev() {
            let digit = (rank % (self.n - place)) as u8;
            rank /= self.n - place;
            values[place] = digit;
            // The later values were counted among those that this one leaves free.
            for later in &mut values[place + 1..] {
                *later += u8::from(*later >= digit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::Permutations;

    #[test]
    fn ranks_follow_the_order_of_itertools() {
        for (n, k) in [(0, 0), (1, 1), (5, 5), (7, 3), (64, 2)] {
            let ranking = Permutations::new(n, k).unwrap();
            let all: Vec<_> = (0..n as u8).permutations(k).collect();
            assert_eq!(ranking.count(), all.len());
            for (rank, values) in all.iter().enumerate() {
                let mut unranked = vec![0; k];
                ranking.unrank(rank, &mut unranked);
                assert_eq!((ranking.rank(values), &unranked), (rank, values));
            }
        }
    }

    #[test]
    fn sizes_that_cannot_be_numbered_are_refused() {
        for (n, k) in [(3, 4), (65, 1), (21, 21)] {
            assert!(Permutations::new(n, k).is_none());
        }
    }
}
