//! Tables over the product of two [coordinates](self::coordinate): a row for each class of the first, and a
//! column for each pattern of the second.
//!
//! Entries lie in groups of 64, with a word for each of their bits. Those say how far the distance is below
//! the greatest, so an entry that was never reached holds the greatest.

pub(crate) mod coordinate;
mod design;
pub(crate) mod pairs;
pub(crate) mod perfect;
pub(crate) mod perimeter;
mod search;

use itertools::Itertools;

use self::coordinate::{Coordinate, Member};
pub(crate) use self::design::Product;
use self::perfect::{MapReader, PerfectMap};
use self::search::Search;
use super::buffer::{Buffer, BufferMut};
use super::cache::mapped;
use crate::setup::Setup;
use crate::{Result, hardware};

/// Padding, the entries, two parts for each coordinate's map, and the images of the columns.
const PARTS: usize = 7;

pub(crate) struct ProductTable {
    entries: Buffer,
    bits: usize,
    rows: PerfectMap,
    columns: PerfectMap,
    /// For each symmetry and each column: the column whose image that is.
    origins: Buffer,
    /// The number of columns, and of entries in a row with its padding.
    width: usize,
    stride: usize,
}

impl Product {
    /// The table from the cache, or else built on the rows and columns that `enumerate` gives. The latter
    /// have no symmetries.
    pub(crate) fn fetch(
        &self,
        enumerate: &dyn Fn() -> Result<[Coordinate; 2]>,
        setup: &Setup,
    ) -> Result<ProductTable> {
        let mut build = || {
            let parts = enumerate().and_then(|[rows, columns]| self.build(rows, columns, setup));
            setup.progress().finish(self.identity.key());
            parts
        };
        let [_, entries, row_pilots, row_values, pilots, values, origins] =
            mapped::fetch(&self.identity, self.price, setup, &mut build)?;
        let width = origins.len() / size_of::<u32>() / self.move_images.len();
        Ok(ProductTable {
            bits: self.bits,
            rows: PerfectMap { pilots: row_pilots, values: row_values },
            columns: PerfectMap { pilots, values },
            stride: width.next_multiple_of(64),
            entries,
            origins,
            width,
        })
    }

    fn build(
        &self,
        mut rows: Coordinate,
        mut columns: Coordinate,
        setup: &Setup,
    ) -> Result<[Buffer; PARTS]> {
        let row_map = PerfectMap::new(rows.take_members()?, setup)?;
        let column_map = PerfectMap::new(columns.take_members()?, setup)?;
        let search = Search::new(self, &rows, columns, setup)?;
        let entries = search.run()?;
        let origins = search.origins.iter().flatten().flat_map(|it| it.to_le_bytes()).collect_vec();
        Ok([
            BufferMut::zeroed(mapped::padding::<PARTS>(&self.identity), setup.memory())?
                .freeze()?,
            entries,
            row_map.pilots,
            row_map.values,
            column_map.pilots,
            column_map.values,
            Buffer::copy_of(&origins, setup.memory())?,
        ])
    }
}

/// A look-up in four steps, each of which starts loading what the next reads. Two numbers go from one to the
/// next.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    words: &'a [[u8; 8]],
    bits: usize,
    rows: MapReader<'a>,
    columns: MapReader<'a>,
    origins: &'a [[u8; 4]],
    width: usize,
    stride: usize,
}

impl Reader<'_> {
    /// From the keys of a row's and a column's pattern.
    #[inline(always)]
    pub(crate) fn begin(&self, keys @ [row, _]: [u64; 2]) -> [u64; 2] {
        self.rows.prefetch(row);
        keys
    }

    #[inline(always)]
    pub(crate) fn find_slots(&self, [row, column]: [u64; 2]) -> [u64; 2] {
        [self.rows.slot(row) as u64, self.columns.slot(column) as u64]
    }

    #[inline(always)]
    pub(crate) fn find_entry(&self, [row, column]: [u64; 2]) -> [u64; 2] {
        let (row, column) =
            (Member(self.rows.value(row as usize)), Member(self.columns.value(column as usize)));
        let origin = self.origins[row.symmetry() * self.width + column.class()];
        let index = row.class() * self.stride + u32::from_le_bytes(origin) as usize;
        hardware::prefetch(self.words, index / 64 * self.bits);
        [index / 64 * self.bits, index % 64].map(|it| it as u64)
    }

    #[inline(always)]
    pub(crate) fn distance(&self, [first, place]: [u64; 2]) -> u8 {
        let nibble = |first: usize| {
            let bit = |word: &[u8; 8]| u64::from_le_bytes(*word) >> (place % 64) & 1;
            15 ^ self.words[first..first + 4]
                .iter()
                .rev()
                .fold(0, |nibble, word| 2 * nibble + bit(word)) as u8
        };
        let low = nibble(first as usize);
        if self.bits == 4 { low } else { low | nibble(first as usize + 4) << 4 }
    }
}

impl ProductTable {
    #[inline(always)]
    pub(crate) fn reader(&self) -> Reader<'_> {
        let Self { bits, width, stride, .. } = *self;
        let (words, origins) = (self.entries.as_chunks().0, self.origins.as_chunks().0);
        Reader {
            words,
            bits,
            rows: self.rows.reader(),
            columns: self.columns.reader(),
            origins,
            width,
            stride,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let Self { entries, rows, columns, origins, .. } = self;
        let parts =
            [entries, &rows.pilots, &rows.values, &columns.pilots, &columns.values, origins];
        parts.iter().map(|part| part.len()).sum()
    }
}
