//! Stopping work from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Reason;

/// A switch that stops searches and table building from another thread. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that is off.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that holds this switch to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// A way to stop long work with the `?` operator.
    ///
    /// # Errors
    /// [`Reason::Cancelled`] if the switch has been triggered.
    pub fn check(&self) -> Result<(), Reason> {
        if self.is_cancelled() { Err(Reason::Cancelled) } else { Ok(()) }
    }
}
