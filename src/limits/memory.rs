//! One memory budget for all threads and tables.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use super::machine;
use crate::Reason;

/// A number of bytes that searches and tables draw on before they grow. Clones share it.
///
/// It counts the crate's own structures. Heap memory inside a state counts as far as
/// [`Puzzle::heap_bytes`](crate::Puzzle::heap_bytes) reports it.
#[derive(Clone, Debug)]
pub struct Memory {
    limit: usize,
    used: Arc<AtomicUsize>,
}

impl Memory {
    /// A budget of `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self { limit: bytes, used: Arc::default() }
    }

    /// The size of the budget in bytes.
    #[inline]
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// The bytes not yet drawn.
    pub fn available(&self) -> usize {
        self.limit - self.used.load(Ordering::Relaxed)
    }

    /// Whether this is the default budget, and not merely one of its size.
    #[cfg(feature = "compare")]
    pub(crate) fn is_default(&self) -> bool {
        self.is_same(&Self::default())
    }

    /// Whether the two are clones of one budget.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.used, &other.used)
    }

    pub(crate) fn reserve(&self, bytes: usize) -> Result<Reservation, Reason> {
        let mut reservation = Reservation { memory: self.clone(), bytes: 0 };
        reservation.resize(bytes)?;
        Ok(reservation)
    }
}

/// The budget of the whole process: half of what the machine, its control group, its Slurm job or `ulimit -v`
/// allows.
impl Default for Memory {
    fn default() -> Self {
        static PROCESS: LazyLock<Memory> = LazyLock::new(|| {
            let bytes = machine::usable_bytes() / 2;
            Memory::new(usize::try_from(bytes).unwrap_or(usize::MAX / 2))
        });
        PROCESS.clone()
    }
}

/// Bytes drawn from a [`Memory`], given back on drop. A puzzle gets one from
/// [`Options::reserve`](crate::notation::Options::reserve).
#[derive(Debug)]
pub struct Reservation {
    memory: Memory,
    bytes: usize,
}

impl Reservation {
    pub(crate) fn resize(&mut self, bytes: usize) -> Result<(), Reason> {
        let Memory { limit, used } = &self.memory;
        let resized = |used: usize| (used - self.bytes).checked_add(bytes).filter(|n| n <= limit);
        used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, resized)
            .map_err(|_| Reason::Memory)?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.used.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_share_the_budget_and_return_it() {
        let memory = Memory::new(100);
        let mut first = memory.reserve(60).unwrap();
        assert_eq!(memory.clone().reserve(41).unwrap_err(), Reason::Memory);
        assert_eq!(first.resize(usize::MAX), Err(Reason::Memory));
        first.resize(10).unwrap();
        assert_eq!(memory.available(), 90);
        drop(first);
        assert_eq!(memory.available(), 100);
    }
}
