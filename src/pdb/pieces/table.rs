//! The table of one group of pieces.
//!
//! A pattern is a [shape](super::shapes) and an order. A table keeps each shape's least distance, and for each order
//! how far it is above that: in four bits, or in eight if four would lose too much.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::group::PieceGroup;
use super::placement::Placement;
use super::search::{self, Filled, Width};
use super::shapes::{SHAPE_BITS, Shapes};
use crate::pdb::Combinations;
use crate::pdb::cache::{self, Buffer, Identity, Plan};
use crate::setup::Setup;
use crate::{Result, hardware};

/// A table with no more entries than this never rounds a distance that a byte can hold.
const SMALL: u64 = 1 << 24;

/// The distance to a goal of each placement of one [`PieceGroup`].
///
/// A look-up reads two places in memory. [`distance`](Self::distance) waits for both. A heuristic with
/// [stages](crate::heuristic::Stage) can overlap the waits instead, by calling [`find_place`](Self::find_place),
/// [`find_shape`](Self::find_shape) and [`read`](Self::read) in successive stages. A look-up of a placement that does
/// not belong to the table's group may panic.
///
/// ```
/// use deepen::heuristic::pieces::{PieceGroup, PieceMove, PieceRules, PieceTable, Placement};
/// use deepen::setup::Setup;
///
/// // Neighbours in a row of five swap places. Two pieces belong on the first two cells.
/// let rules = PieceRules::new(5, (0..4).map(|left| PieceMove::swap(5, left, left + 1)).collect())?;
/// let pair = PieceGroup::new(&rules, "the first two of five", &[vec![0, 1]])?;
/// let table = PieceTable::build_all(&[pair], &Setup::new())?.remove(0);
/// assert_eq!(table.distance(Placement::new(2, |piece| [3, 4][piece]), 0), 6);
/// # Ok::<(), deepen::Error>(())
/// ```
pub struct PieceTable {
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
    /// A distance of at least this means that no goal can be reached.
    pub const DEAD_END: u16 = 1 << 10;

    /// Builds the table of each of `groups`, unless `setup` or its cache already has it.
    ///
    /// # Errors
    /// [`Error::Stopped`](crate::Error::Stopped) if the tables do not all fit in memory, or the work is cancelled
    /// or put off.
    pub fn build_all(groups: &[PieceGroup], setup: &Setup) -> Result<Vec<Arc<Self>>> {
        let plan = |group: &PieceGroup| Plan {
            identity: group.identity(),
            price: group.price(),
            least_bytes: group.rules.occupancies(group.pieces()).saturating_mul(group.orders() / 2),
        };
        let plans = groups.iter().map(plan).collect_vec();
        cache::require_all(&plans, setup)?;
        let table = |(group, Plan { identity, price, .. }): (&PieceGroup, Plan)| {
            setup.once(&identity.file_name(), price, || Self::fetch(group, identity.clone(), setup))
        };
        groups.iter().zip(plans).map(table).collect()
    }

    /// A table for a trial, which is neither shared nor cached.
    pub(super) fn build_trial(group: &PieceGroup, setup: &Setup) -> Result<Self> {
        Self::fetch(group, Identity::new("a trial of patterns", 0), &setup.without_cache())
    }

    fn fetch(group: &PieceGroup, identity: Identity, setup: &Setup) -> Result<Self> {
        let rules = group.rules;
        let occupancies = Combinations::new(rules.cells, group.pieces())
            .unwrap_or_else(|| unreachable!("a group has no more pieces than there are cells"));
        let [directory, entries, form] = cache::fetch(&identity, group.price(), setup, || {
            let parts = fill(group, &occupancies, identity.key(), setup);
            setup.progress().finish(identity.key());
            parts
        })?;
        let (bits, step, rounded) = form.numbers().next_tuple().unwrap_or_default();
        let width = if bits == Width::Byte as u64 { Width::Byte } else { Width::Nibble };
        let excess = |byte: usize| match byte as u8 & width.greatest() {
            0 => Self::DEAD_END,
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

    /// Its identity in the cache.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.directory.len() + self.entries.len()
    }

    /// The sets of cells that its pieces can occupy.
    pub fn occupancies(&self) -> &Combinations {
        &self.occupancies
    }

    /// Whether every distance is exact. A table rounds down those that do not fit an entry, which keeps it admissible.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The distance with the pieces at `placement` and the blank on the cell `blank`. Pass 0 if there is no blank.
    #[inline(always)]
    pub fn distance(&self, placement: Placement, blank: u8) -> u16 {
        self.read(
            self.find_shape(self.find_place(placement, blank), placement.order),
            placement.order,
        )
    }

    /// The first step of a look-up. Returns the `place` for the second step, and prefetches what that will read.
    #[inline(always)]
    pub fn find_place(&self, placement: Placement, blank: u8) -> u32 {
        let place = self.occupancies.rank(placement.occupied.into()) * self.blank_cells
            + usize::from(blank);
        hardware::prefetch(self.directory.as_chunks::<4>().0, place);
        place as u32
    }

    /// The second step. Returns the `shape` for the last step, and prefetches the entry of this
    /// [`order`](Placement::order). All placements with the same occupied cells and blank have the same shape.
    #[inline(always)]
    pub fn find_shape(&self, place: u32, order: u16) -> u32 {
        let shape = u32::from_le_bytes(self.directory.as_chunks().0[place as usize]);
        hardware::prefetch(&self.entries, self.byte(shape, order));
        shape
    }

    /// The last step. Returns the distance.
    #[inline(always)]
    pub fn read(&self, shape: u32, order: u16) -> u16 {
        let entry = self.entries[self.byte(shape, order)] >> ((order as u8 & self.halves) * 4);
        (shape >> SHAPE_BITS) as u16 + self.excess[usize::from(entry)]
    }

    #[inline(always)]
    fn byte(&self, shape: u32, order: u16) -> usize {
        (shape % (1 << SHAPE_BITS)) as usize * self.bytes_a_shape
            + usize::from(order >> self.halves)
    }
}

impl fmt::Debug for PieceTable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("PieceTable").field(&self.identity.key()).finish()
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
    // Rounding a few distances down is better than doubling the size of a large table.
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
