//! What a set-up and its clones have done to their cache.

use std::sync::{Mutex, Once};

use crate::threads::lock;

pub(crate) struct CacheLog {
    tidied: Once,
    /// The bytes that were stored since the user was last told.
    untold: Mutex<u64>,
}

impl CacheLog {
    pub(super) fn new() -> Self {
        Self { tidied: Once::new(), untold: Mutex::new(0) }
    }

    pub(crate) fn tidy_once(&self, tidy: impl FnOnce()) {
        self.tidied.call_once(tidy);
    }

    /// Adds `bytes` to the total stored. Once the total exceeds `threshold`, returns it and resets it to 0.
    pub(crate) fn count_stored(&self, bytes: u64, threshold: u64) -> Option<u64> {
        let mut untold = lock(&self.untold);
        *untold += bytes;
        (*untold > threshold).then(|| std::mem::take(&mut *untold))
    }
}
