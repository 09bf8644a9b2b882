//! One memory budget for all threads and tables.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use super::machine;
use super::resident::Resident;
use crate::Reason;

/// A number of bytes that searches and tables draw on before they grow. Clones share it.
///
/// It counts the crate's own structures. Heap memory inside a state counts as far as
/// [`Puzzle::heap_bytes`](crate::Puzzle::heap_bytes) reports it. On Linux the command line also counts
/// whatever else the process holds.
#[derive(Clone, Debug)]
pub struct Memory {
    limit: usize,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    used: AtomicUsize,
    /// Present if the budget is for the whole process.
    resident: OnceLock<Resident>,
}

impl Memory {
    /// A budget of `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self { limit: bytes, shared: Arc::default() }
    }

    /// The size of the budget in bytes.
    #[inline]
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// The bytes not yet drawn.
    pub fn available(&self) -> usize {
        (self.limit - self.used()).saturating_sub(self.unreserved())
    }

    /// Makes the budget count all the memory of the process, by reading its size now and then.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn for_whole_process(self) -> Self {
        if let Some(resident) = Resident::new(self.limit, self.used()) {
            self.shared.resident.get_or_init(|| resident);
        }
        self
    }

    /// Fails if the budget covers the whole process and the process has outgrown it.
    pub(crate) fn check(&self) -> Result<(), Reason> {
        self.check_room_for(0)
    }

    fn check_room_for(&self, bytes: usize) -> Result<(), Reason> {
        let Some(resident) = self.shared.resident.get() else { return Ok(()) };
        let fits = || match resident.unreserved() {
            0 => true,
            unreserved => unreserved.saturating_add(bytes) <= self.limit - self.used(),
        };
        resident.read_if_due(self.used());
        if !fits() {
            resident.trim_and_read(self.used());
        }
        if fits() { Ok(()) } else { Err(Reason::Memory) }
    }

    /// Measures the process again after a large release of `bytes`. Such a release means that a search has ended, and
    /// has also freed memory that it never reserved.
    fn note_end_of(&self, bytes: usize) {
        if let Some(resident) = self.shared.resident.get()
            && resident.unreserved() > 0
            && bytes > self.used() / 8
        {
            resident.trim_and_read(self.used());
        }
    }

    #[inline]
    fn used(&self) -> usize {
        self.shared.used.load(Ordering::Relaxed)
    }

    #[inline]
    fn unreserved(&self) -> usize {
        self.shared.resident.get().map_or(0, Resident::unreserved)
    }

    /// Whether this is the default budget, and not merely one of its size.
    #[cfg(feature = "compare")]
    pub(crate) fn is_default(&self) -> bool {
        self.is_same(&Self::default())
    }

    /// Whether the two are clones of one budget.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// Draws `bytes` from the budget until the result is dropped. Keep it beside a table that you allocate yourself.
    ///
    /// # Errors
    /// [`Reason::Memory`] if the budget does not have that much left.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Reason> {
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
        let Memory { limit, shared } = &self.memory;
        if bytes >= self.bytes.max(1) {
            self.memory.check_room_for(bytes - self.bytes)?;
        }
        let resized = |used: usize| (used - self.bytes).checked_add(bytes).filter(|n| n <= limit);
        shared
            .used
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, resized)
            .map_err(|_| Reason::Memory)?;
        let before = std::mem::replace(&mut self.bytes, bytes);
        if bytes < before / 2 {
            self.memory.note_end_of(before - bytes);
        }
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.shared.used.fetch_sub(self.bytes, Ordering::Relaxed);
        self.memory.note_end_of(self.bytes);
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
