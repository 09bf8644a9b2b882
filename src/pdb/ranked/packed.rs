//! Ranked tables of two or four bits an entry.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::abstraction::Abstraction;
use super::distances::Distances;
use super::layers::Expand;
use super::levels;
use super::table;
use super::table::Table;
use crate::limits::Memory;
use crate::pdb::buffer::{Buffer, BufferMut};
use crate::pdb::cache::{Identity, mapped};
use crate::setup::Setup;
use crate::{Cost, Result, hardware};

/// A [`Table`] in `BITS` an entry, 2 or 4, which is mapped from the cache. Clones share it.
///
/// An entry stands for one of 4 or 16 distances. If the table has no more than that, it is exact.
/// Otherwise those are kept that lose the least on average, and the others are rounded down to them.
/// Such estimates are admissible, but may be inconsistent.
///
/// ```
/// use deepen::heuristic::PackedTable;
/// use deepen::puzzles::rotation::Placements;
/// use deepen::setup::Setup;
///
/// let table = PackedTable::<4>::build(&Placements::new(8).unwrap(), &Setup::new())?;
/// assert_eq!((table.entries(), table.bytes()), (735_471, 367_736));
/// assert_eq!((0..table.entries()).map(|rank| table.distance(rank)).max(), Some(14));
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone)]
pub struct PackedTable<const BITS: usize = 4>(Arc<Packed>);

struct Packed {
    bytes: Buffer,
    entries: usize,
    /// The distance that each entry stands for.
    levels: [Cost; 16],
}

impl<const BITS: usize> PackedTable<BITS> {
    const A_BYTE: usize = {
        assert!(BITS == 2 || BITS == 4, "a packed table has 2 or 4 bits an entry");
        8 / BITS
    };

    /// The table of `abstraction`: the one that `setup` already has, or else the one in its cache, or
    /// else a new one. While that is built, it takes as much memory as a [`Table`] besides its own.
    ///
    /// # Errors
    /// As for [`Table::build`].
    pub fn build<A: Abstraction>(abstraction: &A, setup: &Setup) -> Result<Self> {
        let identity = table::identify(abstraction, setup)?.derived(&format!("in {BITS} bits"));
        fetch(abstraction, &identity, Self::A_BYTE, setup).map(Self)
    }

    /// The same from a [`Table`], which is what the cache then holds. The abstraction's key alone must
    /// tell it from others.
    pub(crate) fn build_through_table<A: Abstraction>(
        abstraction: &A,
        setup: &Setup,
    ) -> Result<Self> {
        let (table, name) =
            (Table::build(abstraction, setup)?, format!("{} in {BITS} bits", abstraction.key()));
        let packed = || {
            Ok(Packed::new(pack(table.distances(), Self::A_BYTE, setup.memory())?, table.entries()))
        };
        setup.once(&name, Duration::ZERO, packed).map(Self)
    }

    /// The distance at `index`, or [`UNREACHABLE`](crate::UNREACHABLE).
    ///
    /// # Panics
    /// If `index` is past the table's last byte.
    #[inline(always)]
    pub fn distance(&self, index: usize) -> Cost {
        let byte = usize::from(self.0.bytes[index / Self::A_BYTE]);
        self.0.levels[(byte >> (index % Self::A_BYTE * BITS)) % (1 << BITS)]
    }

    /// Starts loading the entry at `index`, which will be read soon.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        hardware::prefetch(&self.0.bytes, index / Self::A_BYTE);
    }

    /// The number of entries.
    #[inline]
    pub fn entries(&self) -> usize {
        self.0.entries
    }

    /// The memory it takes.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.0.bytes.len()
    }
}

impl<const BITS: usize> fmt::Debug for PackedTable<BITS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PackedTable").field("entries", &self.entries()).finish_non_exhaustive()
    }
}

impl Packed {
    fn new([bytes, levels]: [Buffer; 2], entries: usize) -> Self {
        let mut levels = levels.numbers();
        Self { bytes, entries, levels: std::array::from_fn(|_| levels.next().unwrap_or(0)) }
    }
}

fn fetch(
    abstraction: &dyn Expand,
    identity: &Identity,
    a_byte: usize,
    setup: &Setup,
) -> Result<Arc<Packed>> {
    let (entries, price) = (abstraction.table_len(), table::build_price(abstraction));
    setup.once(&identity.file_name(), price, || {
        setup.require_room(entries / a_byte)?;
        let mut build =
            || pack(&table::fill(abstraction, u64::MAX, setup)?, a_byte, setup.memory());
        Ok(Packed::new(mapped::fetch(identity, price, setup, &mut build)?, entries))
    })
}

/// The entries, so many to `a_byte`, and the levels that they stand for.
fn pack(distances: &Distances, a_byte: usize, memory: &Memory) -> Result<[Buffer; 2]> {
    let bits = 8 / a_byte;
    let levels = levels::choose(&distances.histogram(), 1 << bits);
    let code =
        |distance: Cost| levels.partition_point(|&level| level <= distance).saturating_sub(1) as u8;
    let mut packed = BufferMut::zeroed(distances.len().div_ceil(a_byte), memory)?;
    let mut codes = Vec::new();
    for (first, bytes) in (0..).step_by(a_byte << 16).zip(packed.chunks_mut(1 << 16)) {
        distances.encode(first..distances.len().min(first + (a_byte << 16)), &code, &mut codes);
        codes.resize(a_byte * bytes.len(), 0);
        match a_byte {
            2 => bytes
                .iter_mut()
                .zip(codes.as_chunks().0)
                .for_each(|(byte, [a, b])| *byte = a | b << 4),
            _ => (bytes.iter_mut().zip(codes.as_chunks().0))
                .for_each(|(byte, [a, b, c, d])| *byte = a | b << 2 | c << 4 | d << 6),
        }
    }
    Ok([packed.freeze()?, Buffer::of_numbers(levels, memory)?])
}
