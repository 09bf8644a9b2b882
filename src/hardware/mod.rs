//! Making the most of the processor and its memory, for heuristics that read large tables.
#![allow(unsafe_code)]

mod shuffle;

use bytemuck::Zeroable;
pub use shuffle::{ModularShuffles, Shuffle, Source};

use crate::Reason;

/// Starts loading `items[index]`, so that several cache misses can overlap.
///
/// An index past the end is harmless. On processors other than x86-64 and 64-bit ARM, this does nothing.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: `prfm` is a hint that every 64-bit ARM processor has. It never faults, whatever the address, and
    // changes no memory, register or flag.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// Moves the `items` for which `is_wanted` holds to the front, in order, and returns how many there are.
///
/// This is faster than `Vec::retain` when the answers are slow to come or hard to predict. It gathers 64 answers
/// as bits before it moves anything, so no branch or store has to wait for an answer.
#[inline(always)]
pub fn sift<T: Copy>(items: &mut [T], mut is_wanted: impl FnMut(T) -> bool) -> usize {
    let mut kept = 0;
    for first in (0..items.len()).step_by(64) {
        let chunk = &items[first..items.len().min(first + 64)];
        let mut wanted = 0;
        for &item in chunk.iter().rev() {
            wanted = 2 * wanted + u64::from(is_wanted(item));
        }
        while wanted != 0 {
            items[kept] = items[first + wanted.trailing_zeros() as usize];
            wanted &= wanted - 1;
            kept += 1;
        }
    }
    kept
}

/// A vector of `len` zeros. A large one uses huge pages, so that random reads seldom miss the TLB.
///
/// # Errors
/// [`Reason::Memory`] if the system has too little.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>, Reason> {
    let mut items = bytemuck::try_zeroed_vec(len).map_err(|()| Reason::Memory)?;
    advise_huge_pages(&mut items);
    Ok(items)
}

#[cfg(target_os = "linux")]
fn advise_huge_pages<T>(items: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = items.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let bytes = size_of_val(items).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies within `items`, and this advice leaves its contents as they are.
        unsafe { libc::madvise(start.add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages<T>(_: &mut [T]) {}

/// The limit that `ulimit -v` sets.
#[cfg(target_os = "linux")]
pub(crate) fn address_space_bytes() -> Option<u64> {
    let mut limit = libc::rlimit64 { rlim_cur: libc::RLIM64_INFINITY, rlim_max: 0 };
    // SAFETY: the call writes to `limit` alone, or fails and leaves it as it is.
    unsafe { libc::getrlimit64(libc::RLIMIT_AS, &raw mut limit) };
    Some(limit.rlim_cur).filter(|&bytes| bytes != libc::RLIM64_INFINITY)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn address_space_bytes() -> Option<u64> {
    None
}

/// Makes the allocator give large blocks back to the system as they are freed. The GNU allocator
/// would otherwise keep them for each thread, which can double the size of the process.
#[cfg(feature = "cli")]
pub(crate) fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this sets a number that the allocator is prepared to see change, and takes no pointer.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}

/// Makes all threads allocate from one heap. The GNU allocator maps 64 MiB for each further heap,
/// which counts against `ulimit -v` whether it is used or not.
#[cfg(feature = "cli")]
pub(crate) fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: as for `return_freed_memory`.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// The memory that the process holds, with the pages of mapped files that it has read.
#[cfg(target_os = "linux")]
pub(crate) fn resident_bytes() -> Option<usize> {
    let sizes = std::fs::read_to_string("/proc/self/statm").ok()?;
    let pages: usize = sizes.split(' ').nth(1)?.parse().ok()?;
    // SAFETY: the call takes no pointer and changes nothing.
    let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) };
    pages.checked_mul(page_bytes.try_into().ok()?)
}

/// Other systems count freed memory as resident, and have no way to give it back.
#[cfg(not(target_os = "linux"))]
pub(crate) fn resident_bytes() -> Option<usize> {
    None
}

/// Makes the allocator give its free pages back to the system.
pub(crate) fn trim_heap() {
    // The GNU allocator shortens a thread's own heap only when that thread frees 64 KiB or more at once.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(96 << 10)));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Whether the program neither handles nor ignores `signal`.
#[cfg(all(unix, feature = "cli"))]
pub(crate) fn has_default_action(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`. With no new action, the call only writes the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_DFL
    }
}
