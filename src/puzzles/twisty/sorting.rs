//! Sorting for code that is not hot.
//!
//! The standard library compiles a whole sort for each type and key, and `unique` compiles a hash map for each
//! type. These functions share one copy.

use itertools::Itertools;

/// Sorts `items` by `key`. Items with equal keys keep their order.
pub(super) fn sort_by_number<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u64) {
    let (order, unsorted) = (items.iter().map(key).zip(0_u32..).sorted_unstable(), items.to_vec());
    for (item, (_, place)) in items.iter_mut().zip(order) {
        *item = unsorted[place as usize];
    }
}

/// How many different `numbers` there are.
pub(super) fn count_distinct(numbers: impl Iterator<Item = usize>) -> usize {
    numbers.sorted_unstable().dedup().count()
}

/// Whether none of the `numbers` is repeated.
pub(super) fn are_distinct(numbers: impl ExactSizeIterator<Item = usize>) -> bool {
    numbers.len() == count_distinct(numbers)
}
