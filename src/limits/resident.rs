//! Memory that the process holds and no structure has reserved, such as the heap of states without
//! [`heap_bytes`](crate::Puzzle::heap_bytes).

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::hardware::{resident_bytes, trim_heap};
use crate::threads::lock;

/// The memory that the program itself may need on top of a full budget.
const OVERHEAD: usize = 4 << 20;
const LEAST_ROOM: usize = 16 << 20;
/// The fastest growth that is assumed. The next reading is taken before such growth could pass the limit.
const BYTES_A_NANOSECOND: usize = 8;
const SHORTEST_WAIT: Duration = Duration::from_micros(250);
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Compares the process's resident memory, which includes mapped tables, with a budget.
#[derive(Debug)]
pub(super) struct Resident {
    /// The process size at which the budget is used up: the limit plus `margin`, which is the program's own share.
    ceiling: usize,
    margin: usize,
    unreserved: AtomicUsize,
    next_reading: Mutex<Instant>,
}

impl Resident {
    /// `None` if the system does not tell the size of a process.
    pub(super) fn new(limit: usize, reserved: usize) -> Option<Self> {
        let at_start = resident_bytes()?.saturating_sub(reserved);
        let margin =
            (limit / 8).max(at_start + OVERHEAD).max((at_start + LEAST_ROOM).saturating_sub(limit));
        Some(Self {
            ceiling: limit.saturating_add(margin),
            margin,
            unreserved: AtomicUsize::new(0),
            next_reading: Mutex::new(Instant::now()),
        })
    }

    /// The bytes beyond the reserved ones and the margin, at the last reading. It is 0 for a puzzle that
    /// reports its memory, whose searches therefore stop at the same node in every run.
    #[inline]
    pub(super) fn unreserved(&self) -> usize {
        self.unreserved.load(Relaxed)
    }

    pub(super) fn read_if_due(&self, reserved: usize) {
        if let Ok(mut next) = self.next_reading.try_lock()
            && Instant::now() >= *next
        {
            *next = self.read(reserved);
        }
    }

    /// Makes the allocator return its free memory, and then reads the process size. Free memory would otherwise count
    /// against the next search.
    #[cold]
    pub(super) fn trim_and_read(&self, reserved: usize) {
        let mut next = lock(&self.next_reading);
        trim_heap();
        *next = self.read(reserved);
    }

    /// Reads the process size, and returns the time of the next reading.
    fn read(&self, reserved: usize) -> Instant {
        let bytes = resident_bytes().unwrap_or(0);
        self.unreserved.store(bytes.saturating_sub(self.margin).saturating_sub(reserved), Relaxed);
        let nanoseconds = self.ceiling.saturating_sub(bytes) / BYTES_A_NANOSECOND;
        Instant::now() + Duration::from_nanos(nanoseconds as u64).clamp(SHORTEST_WAIT, LONGEST_WAIT)
    }
}
