//! Seeded random numbers that are the same on every platform and in every release.

/// A seeded generator (`SplitMix64`, by Steele, Lea and Flood).
///
/// It lives here because a seed must give the same instances on every platform and in every
/// release, which the sampling methods of general crates do not promise.
///
/// ```
/// use deepen::puzzle::Rng;
///
/// let mut deck = [1, 2, 3, 4];
/// Rng::new(7).shuffle(&mut deck);
/// assert_eq!(deck.iter().sum::<u8>(), 10);
/// ```
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The generator for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 random bits.
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A number in `0..bound`, or 0 if that range is empty. The bias is below `bound` / 2⁶⁴.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Rng;

    #[test]
    fn matches_the_published_splitmix64_vector() {
        let mut rng = Rng::new(1_234_567);
        let drawn = [rng.next_u64(), rng.next_u64()];
        assert_eq!(drawn, [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]);
    }

    /// The published `SplitMix64` numbers for this seed are 0.350 and 0.174 of 2⁶⁴.
    #[test]
    fn a_seed_gives_the_same_numbers_in_every_release() {
        let rng = Rng::new(1_234_567);
        assert_eq!(rng.clone().next_u64(), 6_457_827_717_110_365_317);
        assert_eq!(rng.clone().below(100), 35);
        let mut deck = ['a', 'b', 'c'];
        rng.clone().shuffle(&mut deck);
        assert_eq!(deck, ['c', 'a', 'b']);
    }
}
