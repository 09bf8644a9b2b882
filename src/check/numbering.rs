//! Numbering values without knowing their type, so that the hash table is compiled once.

use foldhash::HashMap;

/// Gives different values the numbers 0, 1, 2 and so on. The caller keeps the values.
#[derive(Default)]
pub(super) struct Numbering {
    by_hash: HashMap<u64, usize>,
}

impl Numbering {
    /// The number of a value, or the next free number if it is new. `has_number(n)` says whether the value has number
    /// `n`.
    pub(super) fn number(&mut self, mut hash: u64, has_number: &dyn Fn(usize) -> bool) -> usize {
        while let Some(&number) = self.by_hash.get(&hash) {
            if has_number(number) {
                return number;
            }
            // Another value has this hash, so try the next.
            hash = hash.wrapping_add(1);
        }
        let number = self.by_hash.len();
        self.by_hash.insert(hash, number);
        number
    }

    pub(super) fn bytes(&self) -> usize {
        self.by_hash.len() * size_of::<(u64, usize)>()
    }
}
