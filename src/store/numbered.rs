//! A word for each state of a puzzle that numbers its states.

use std::cell::RefCell;

use crate::limits::{Budget, push};
use crate::{Reason, hardware};

/// An array of up to this many entries is used from the first state on, and is kept for the thread's next search.
/// Allocating its pages again would take longer than a short search.
const SMALL: usize = 1 << 22;
const MOST_SPARES: usize = 3;
/// A larger array is used only once it would have at most this many entries per stored state.
const SPARSEST: usize = 16;

thread_local! {
    /// Arrays of zeros.
    static SPARES: RefCell<Vec<Vec<u64>>> = const { RefCell::new(Vec::new()) };
}

/// Each word is 0 until it is set.
pub(crate) struct ByNumber {
    words: Vec<u64>,
    /// The numbers that were set, if the array is to be kept.
    used: Option<Vec<u32>>,
}

impl ByNumber {
    /// An array of `numbers` entries, if `states` states would fill it densely enough and it fits the budget.
    pub(crate) fn if_dense(numbers: usize, states: usize, budget: &mut dyn Budget) -> Option<Self> {
        if numbers > SMALL.max(states * SPARSEST) || numbers >= u32::MAX as usize {
            return None;
        }
        budget.reserve(numbers * size_of::<u64>()).ok()?;
        let spare = SPARES.with_borrow_mut(Vec::pop).filter(|spare| spare.len() == numbers);
        let words = spare.or_else(|| hardware::zeroed(numbers).ok())?;
        Some(Self { words, used: (numbers <= SMALL).then(Vec::new) })
    }

    #[inline(always)]
    pub(crate) fn get(&self, number: usize) -> u64 {
        self.words[number]
    }

    #[inline(always)]
    pub(crate) fn set(
        &mut self,
        number: usize,
        word: u64,
        budget: &mut dyn Budget,
    ) -> Result<(), Reason> {
        if let Some(used) = &mut self.used {
            push(used, number as u32, budget)?;
        }
        self.words[number] = word;
        Ok(())
    }
}

impl Drop for ByNumber {
    fn drop(&mut self) {
        let Some(used) = &self.used else { return };
        for &number in used {
            self.words[number as usize] = 0;
        }
        // This fails while the thread ends, when there is no next search.
        let _ = SPARES.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            spares.truncate(MOST_SPARES - 1);
            spares.push(std::mem::take(&mut self.words));
        });
    }
}
