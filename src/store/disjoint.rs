//! A union-find structure.

/// A partition of the numbers below some bound, whose sets can be joined.
#[derive(Clone, Debug)]
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Each number below `len` in a set by itself.
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).collect())
    }

    /// The least number in the set of `member`.
    pub fn least(&mut self, mut member: usize) -> usize {
        while let parent = self.0[member] as usize
            && parent != member
        {
            self.0[member] = self.0[parent];
            member = self.0[member] as usize;
        }
        member
    }

    /// Joins the sets of two numbers, and says whether they were apart.
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.least(one), self.least(other));
        self.0[one.max(other)] = one.min(other) as u32;
        one != other
    }
}
