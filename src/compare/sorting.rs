//! One sort for all short lists.
//!
//! The standard sorts are compiled again for each type and comparison, which adds up to seconds.

use std::cmp::Ordering;

pub(super) trait SortedIndirectly: Iterator + Sized {
    /// The items in the order of `compare`. Equal ones keep their order.
    fn sorted_indirectly(
        self,
        compare: impl Fn(&Self::Item, &Self::Item) -> Ordering,
    ) -> std::vec::IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        let order = sorted_places(items.len(), &|one, other| compare(&items[one], &items[other]));
        crate::store::permute(order, &mut |one, other| items.swap(one, other));
        items.into_iter()
    }
}

impl<I: Iterator> SortedIndirectly for I {}

fn sorted_places(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..len).collect();
    places.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    places
}
