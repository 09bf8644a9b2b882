//! The bytes of a table, in memory of their own or mapped from a file.

use std::fs::File;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use memmap2::{Mmap, MmapMut, MmapOptions};

use crate::Reason;
use crate::limits::{Memory, Reservation};

/// The finished bytes of a table, read as a `&[u8]`. They count against the memory budget until they are dropped.
#[derive(Debug)]
pub struct Buffer {
    map: Mmap,
    _reservation: Reservation,
}

/// The bytes of a table that is being built, used as a `&mut [u8]`. They start on a page boundary.
#[derive(Debug)]
pub struct BufferMut {
    map: MmapMut,
    reservation: Reservation,
}

impl Buffer {
    /// A copy of `bytes`.
    ///
    /// # Errors
    /// [`Reason::Memory`] if they do not fit in `memory`.
    pub fn copy_of(bytes: &[u8], memory: &Memory) -> Result<Self, Reason> {
        let mut buffer = BufferMut::zeroed(bytes.len(), memory)?;
        buffer.copy_from_slice(bytes);
        buffer.freeze()
    }

    /// The `numbers`, in eight little-endian bytes each.
    ///
    /// # Errors
    /// [`Reason::Memory`] if they do not fit in `memory`.
    pub fn of_numbers(
        numbers: impl IntoIterator<Item = u64, IntoIter: Clone>,
        memory: &Memory,
    ) -> Result<Self, Reason> {
        let numbers = numbers.into_iter();
        let mut buffer = BufferMut::zeroed(numbers.clone().count() * size_of::<u64>(), memory)?;
        buffer
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(numbers)
            .for_each(|(bytes, it)| *bytes = it.to_le_bytes());
        buffer.freeze()
    }

    /// `len` bytes of a file of the cache, from `offset` on.
    #[expect(unsafe_code)]
    pub(super) fn map(
        file: &File,
        offset: u64,
        len: usize,
        memory: &Memory,
    ) -> Result<Self, Reason> {
        let reservation = memory.reserve(len)?;
        // SAFETY: the bytes must not change. Files of the cache are written before they get their
        // name, and never again; deleting or replacing one leaves its mappings as they are.
        let map = unsafe { MmapOptions::new().offset(offset).len(len).map(file) };
        let map = map.map_err(|_| Reason::Memory)?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, _reservation: reservation })
    }

    /// Reads back the numbers that [`of_numbers`](Self::of_numbers) stored.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        self.as_chunks().0.iter().copied().map(u64::from_le_bytes)
    }
}

impl BufferMut {
    /// `len` zero bytes. A large buffer uses huge pages, so that random reads seldom miss the TLB.
    ///
    /// # Errors
    /// [`Reason::Memory`] if they do not fit in `memory`.
    pub fn zeroed(len: usize, memory: &Memory) -> Result<Self, Reason> {
        let reservation = memory.reserve(len)?;
        let map = MmapMut::map_anon(len).map_err(|_| Reason::Memory)?;
        // Small mappings that lie side by side would each take a whole one.
        #[cfg(target_os = "linux")]
        if len >= 2 << 20 {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { map, reservation })
    }

    /// The whole words of the buffer, for threads to share.
    #[expect(unsafe_code)]
    pub(super) fn atomic_words(&mut self) -> &mut [AtomicU64] {
        // SAFETY: any eight bytes are a valid `AtomicU64`, and the reverse. A mapping starts on a page boundary, so
        // no byte is skipped for alignment.
        unsafe { self.map.align_to_mut().1 }
    }

    /// Makes the bytes read-only, without copying them.
    ///
    /// # Errors
    /// [`Reason::Memory`] if the system refuses.
    pub fn freeze(self) -> Result<Buffer, Reason> {
        let map = self.map.make_read_only().map_err(|_| Reason::Memory)?;
        Ok(Buffer { map, _reservation: self.reservation })
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.map
    }
}

impl Deref for BufferMut {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.map
    }
}

impl DerefMut for BufferMut {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.map
    }
}
