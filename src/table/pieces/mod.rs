//! Tables for a few distinct pieces, under moves that only carry them from cell to cell.
//!
//! Sliding tiles, Top-Spin and pancakes are of this kind. A pattern is a shape and an order. A table
//! keeps each shape's least distance, and four bits for each order.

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
use search::{Filled, MOST_EXCESS, NANOSECONDS_AN_ENTRY};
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
    /// What each entry adds to its shape's least distance.
    excess: [u16; 16],
}

impl PieceTable {
    /// The table of each of `groups`: the one that `setup` or its cache has, or else a new one. The
    /// names are only for people.
    pub(crate) fn build_all(
        groups: &[(PieceGroup, String)],
        setup: &Setup,
    ) -> Result<Vec<Arc<Self>>> {
        let plan = |(group, name): &(PieceGroup, String)| Plan {
            identity: Identity::mapped(name.clone(), xxh3_128(&group.description())),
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

    /// A table that is neither shared nor cached.
    pub(crate) fn build_apart(group: &PieceGroup, name: &str, setup: &Setup) -> Result<Self> {
        Self::fetch(group, Identity::mapped(name.to_owned(), 0), &setup.without_cache())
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
        let [directory, entries, excess] =
            mapped::fetch(&identity, Self::price(group), setup, &mut || {
                let parts = fill(group, &occupancies, identity.key(), setup);
                setup.progress().finish(identity.key());
                parts
            })?;
        let mut excess = excess.numbers();
        Ok(Self {
            identity,
            occupancies,
            blank_cells: rules.blank_cells(),
            directory,
            entries,
            bytes_a_shape: group.orders().div_ceil(2),
            excess: std::array::from_fn(|_| excess.next().unwrap_or(0) as u16),
        })
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The sets of cells that its pieces can occupy.
    pub(crate) fn occupancies(&self) -> &Combinations {
        &self.occupancies
    }

    /// Whether no distance was too far above the least of its shape to be stored.
    pub(crate) fn is_exact(&self) -> bool {
        self.excess[0] == DEAD_END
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
        let entry = self.entries[self.byte(word, order)] >> (order % 2 * 4) & 15;
        (word >> SHAPE_BITS) as u16 + self.excess[usize::from(entry)]
    }

    #[inline(always)]
    fn byte(&self, word: u32, order: u16) -> usize {
        (word % (1 << SHAPE_BITS)) as usize * self.bytes_a_shape + usize::from(order / 2)
    }
}

/// The parts of a new table: its directory, its entries and their excesses.
fn fill(
    group: &PieceGroup,
    occupancies: &Combinations,
    task: &str,
    setup: &Setup,
) -> Result<[Buffer; 3]> {
    setup.progress().advance(task, 0, 0);
    let shapes = Shapes::new(group, occupancies, setup)?;
    let Filled { least, entries, step, is_exact } = search::fill(group, &shapes, task, setup)?;
    let mut directory = shapes.directory;
    for word in directory.as_chunks_mut().0 {
        word[3] = least[u32::from_le_bytes(*word) as usize];
    }
    let excess = |entry: u8| match entry {
        0 if is_exact => DEAD_END.into(),
        _ => u64::from((MOST_EXCESS - entry) * step),
    };
    let excess = (0..=MOST_EXCESS).map(excess);
    Ok([directory.freeze()?, entries.freeze()?, Buffer::of_numbers(excess, setup.memory())?])
}
