//! Tables for a few distinct pieces, under moves that only carry them from cell to cell.
//!
//! Sliding tiles, Top-Spin and pancakes are of this kind. A pattern is a shape and an order. A table
//! keeps each shape's least distance, and four bits for each order, or eight if four would lose too much.

mod graph;
mod group;
mod placement;
mod search;
mod shapes;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use group::{PieceGroup, PieceMove, PieceRules};
use itertools::Itertools;
pub(crate) use placement::{MOST_CELLS, MOST_PIECES, Placement};
use search::{Filled, NANOSECONDS_AN_ENTRY, Width};
use shapes::{SHAPE_BITS, Shapes};
use xxhash_rust::xxh3::xxh3_128;

use super::Combinations;
use super::buffer::Buffer;
use super::cache::Identity;
use super::cache::mapped::{self, Plan};
use crate::setup::Setup;
use crate::{Result, hardware};

/// A distance of at least this means that no goal can be reached.
pub(crate) const DEAD_END: u16 = 1 << 10;

/// A table with no more entries than this never rounds a distance that a byte can hold.
const SMALL: u64 = 1 << 24;

/// The distances of one [`PieceGroup`].
pub(crate) struct PieceTable {
    identity: Identity,
    occupancies: Combinations,
    blank_cells: usize,
    /// For each set of occupied cells and each cell of the blank: the shape, with its least distance
    /// in the top byte.
    directory: Buffer,
    entries: Buffer,
    bytes_a_shape: usize,
    /// 1 if two entries share a byte, and else 0.
    halves: u8,
    /// What an entry adds to its shape's least distance, by the byte that begins with it.
    excess: [u16; 256],
    is_exact: bool,
}

impl PieceTable {
    /// The table of each of `groups`: the one that `setup` or its cache has, or else a new one. The
    /// names are only for people.
    pub(crate) fn build_all(
        groups: &[(PieceGroup, String)],
        setup: &Setup,
    ) -> Result<Vec<Arc<Self>>> {
        let plan = |(group, name): &(PieceGroup, String)| Plan {
            identity: Self::identify(group, name),
            price: Self::price(group),
            least_bytes: group.rules.occupancies(group.pieces()).saturating_mul(group.orders() / 2),
        };
        let plans = groups.iter().map(plan).collect_vec();
        mapped::require_all(&plans, setup)?;
        let table = |((group, _), Plan { identity, price, .. }): (&(PieceGroup, _), Plan)| {
            setup.once(&identity.file_name(), price, || Self::fetch(group, identity.clone(), setup))
        };
        groups.iter().zip(plans).map(table).collect()
    }

    pub(crate) fn identify(group: &PieceGroup, name: &str) -> Identity {
        Identity::new(name.to_owned(), xxh3_128(&group.description()))
    }

    /// A table that is neither shared nor cached.
    pub(crate) fn build_apart(group: &PieceGroup, name: &str, setup: &Setup) -> Result<Self> {
        Self::fetch(group, Identity::new(name.to_owned(), 0), &setup.without_cache())
    }

    /// The nominal time that it takes to build.
    pub(crate) fn price(group: &PieceGroup) -> Duration {
        Duration::from_nanos(
            group.rules.weight(group.pieces(), group.is_additive) * NANOSECONDS_AN_ENTRY,
        )
    }

    fn fetch(group: &PieceGroup, identity: Identity, setup: &Setup) -> Result<Self> {
        let rules = group.rules;
        let occupancies = Combinations::new(rules.cells, group.pieces())
            .unwrap_or_else(|| unreachable!("a group has no more pieces than there are cells"));
        let [directory, entries, form] =
            mapped::fetch(&identity, Self::price(group), setup, || {
                let parts = fill(group, &occupancies, identity.key(), setup);
                setup.progress().finish(identity.key());
                parts
            })?;
        let (bits, step, rounded) = form.numbers().next_tuple().unwrap_or_default();
        let width = if bits == Width::Byte as u64 { Width::Byte } else { Width::Nibble };
        let excess = |byte: usize| match byte as u8 & width.greatest() {
            0 => DEAD_END,
            entry => u16::from(width.greatest() - entry) * step as u16,
        };
        Ok(Self {
            identity,
            occupancies,
            blank_cells: rules.blank_cells(),
            directory,
            entries,
            bytes_a_shape: width.bytes(group.orders()),
            halves: u8::from(width == Width::Nibble),
            excess: std::array::from_fn(excess),
            is_exact: rounded == 0,
        })
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.identity
    }

    pub(crate) fn bytes(&self) -> usize {
        self.directory.len() + self.entries.len()
    }

    /// The sets of cells that its pieces can occupy.
    pub(crate) fn occupancies(&self) -> &Combinations {
        &self.occupancies
    }

    /// Whether no distance was too far above the least of its shape to be stored.
    pub(crate) fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The distance with the pieces at `placement` and the blank on its cell, or on 0 if there is none.
    #[inline(always)]
    pub(crate) fn distance(&self, placement: Placement, blank: u8) -> u16 {
        self.read(
            self.find_shape(self.find_place(placement, blank), placement.order),
            placement.order,
        )
    }

    /// The first step of a look-up: its place in the directory, which starts loading.
    #[inline(always)]
    pub(crate) fn find_place(&self, placement: Placement, blank: u8) -> u32 {
        let place = self.occupancies.rank(placement.occupied.into()) * self.blank_cells
            + usize::from(blank);
        hardware::prefetch(self.directory.as_chunks::<4>().0, place);
        place as u32
    }

    /// The second: the word at that place. The entry for `order` starts loading.
    #[inline(always)]
    pub(crate) fn find_shape(&self, place: u32, order: u16) -> u32 {
        let word = u32::from_le_bytes(self.directory.as_chunks().0[place as usize]);
        hardware::prefetch(&self.entries, self.byte(word, order));
        word
    }

    /// The last: the distance.
    #[inline(always)]
    pub(crate) fn read(&self, word: u32, order: u16) -> u16 {
        let entry = self.entries[self.byte(word, order)] >> ((order as u8 & self.halves) * 4);
        (word >> SHAPE_BITS) as u16 + self.excess[usize::from(entry)]
    }

    #[inline(always)]
    fn byte(&self, word: u32, order: u16) -> usize {
        (word % (1 << SHAPE_BITS)) as usize * self.bytes_a_shape + usize::from(order >> self.halves)
    }
}

/// The parts of a new table: its directory, its entries, and their width, step and number rounded.
fn fill(
    group: &PieceGroup,
    occupancies: &Combinations,
    task: &str,
    setup: &Setup,
) -> Result<[Buffer; 3]> {
    setup.progress().advance(task, 0, 0);
    let shapes = Shapes::new(group, occupancies, setup)?;
    let narrow = search::fill(group, &shapes, Width::Nibble, task, setup)?;
    // A large table would rather round a few distances down than double.
    let is_enough = narrow.rounded <= if narrow.found > SMALL { narrow.found / 64 } else { 0 };
    let filled = Some(narrow).filter(|_| is_enough);
    let filled =
        filled.map_or_else(|| search::fill(group, &shapes, Width::Byte, task, setup), Ok)?;
    let Filled { least, entries, width, step, rounded, .. } = filled;
    let mut directory = shapes.directory;
    for word in directory.as_chunks_mut().0 {
        word[3] = least[u32::from_le_bytes(*word) as usize];
    }
    let form = Buffer::of_numbers([width as u64, step.into(), rounded], setup.memory())?;
    Ok([directory.freeze()?, entries.freeze()?, form])
}
