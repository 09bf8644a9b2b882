//! Looking a state up in tables of pieces: for itself, for its images, and for their inverses.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::pieces::{NO_PIECE, Pieces};
use crate::heuristic::Stage;
use crate::pdb::pieces::{DEAD_END, MOST_CELLS, MOST_PIECES, PieceTable, Placement};
use crate::puzzles::psvn::file::RuleFile;
use crate::puzzles::psvn::pdb::memo::Memo;
use crate::puzzles::psvn::symmetry::Symmetry;
use crate::puzzles::psvn::{MAX_PATTERNS, MAX_VALUES};
use crate::{Cost, UNREACHABLE};

/// Further sums seldom cut off what these do not.
const MOST_SUMS: usize = 8;
/// The steps of a look-up in a [`PieceTable`].
const STEPS: usize = 3;

/// The estimate is the greatest of these sums.
pub(in crate::puzzles::psvn::pdb) struct Sums {
    pieces: Pieces,
    lookups: Vec<Lookup>,
    /// The look-ups of each sum.
    ranges: Vec<Range<usize>>,
    /// For each move, the cells that it changes, each with its variable.
    moved: Vec<Box<[[u8; 2]]>>,
    /// For each piece, a bit for each look-up that may change when it moves.
    changed_by: [u16; MOST_CELLS],
}

/// A way to see a state that leaves it as far from a goal.
pub(super) struct View {
    /// Where each cell goes, and which piece becomes each.
    cells: Vec<u8>,
    sources: Vec<u8>,
    is_inverse: bool,
}

struct Lookup {
    table: Arc<PieceTable>,
    pieces: usize,
    is_inverse: bool,
    /// For each piece of the table, the piece whose cell tells where it is; for an inverse, the
    /// variable whose value does.
    sources: [u8; MOST_PIECES],
    /// From that cell or value to the table's cell.
    cells: [u8; MAX_VALUES],
}

impl View {
    pub(super) fn all(file: &RuleFile, pieces: &Pieces) -> Vec<Self> {
        let view = |symmetry: &Symmetry, is_inverse| {
            let cell = |&at: &u8| {
                pieces
                    .variables
                    .binary_search(&symmetry.variables[usize::from(at)])
                    .ok()
                    .map(|cell| cell as u8)
            };
            let source = |&value: &u8| {
                pieces
                    .values
                    .iter()
                    .position(|&own| symmetry.values[usize::from(own)] == value)
                    .map(|piece| piece as u8)
            };
            let (cells, sources) =
                (pieces.variables.iter().map(cell), pieces.values.iter().map(source));
            Some(Self {
                cells: cells.collect::<Option<_>>()?,
                sources: sources.collect::<Option<_>>()?,
                is_inverse,
            })
        };
        let inverses = [false, true].into_iter().take(1 + usize::from(pieces.has_inverses()));
        file.symmetries()
            .iter()
            .cartesian_product(inverses)
            .filter_map(|(it, is_inverse)| view(it, is_inverse))
            .collect()
    }

    /// The pieces of the state that a table of `group` sees.
    pub(super) fn seen(&self, group: &[u8]) -> (Vec<u8>, bool) {
        (
            group.iter().map(|&piece| self.sources[usize::from(piece)]).sorted_unstable().collect(),
            self.is_inverse,
        )
    }
}

impl Lookup {
    fn new(pieces: &Pieces, group: &[u8], table: &Arc<PieceTable>, view: &View) -> Self {
        let (mut sources, mut cells, homes) = ([0; _], [0; _], &pieces.goals[0]);
        for (source, &piece) in sources.iter_mut().zip(group) {
            *source = view.sources[usize::from(piece)];
            if view.is_inverse {
                *source = pieces.variables[usize::from(homes[usize::from(*source)])];
            }
        }
        if view.is_inverse {
            for (&value, &home) in pieces.values.iter().zip(homes) {
                cells[usize::from(value)] = view.cells[usize::from(home)];
            }
        } else {
            cells[..view.cells.len()].copy_from_slice(&view.cells);
        }
        Self {
            table: Arc::clone(table),
            pieces: group.len(),
            is_inverse: view.is_inverse,
            sources,
            cells,
        }
    }
}

/// Some groups that add up, each with its table.
pub(super) type Sum<'a> = Vec<(&'a [u8], Arc<PieceTable>)>;

impl Sums {
    /// Each of `sums` as it is, and then through as many other `views` as there is room for.
    pub(super) fn new(pieces: Pieces, sums: &[Sum], views: &[View], has_alone: bool) -> Self {
        let (mut lookups, mut ranges, mut changed_by) = (Vec::new(), Vec::new(), [0; _]);
        let all = views.iter().enumerate().cartesian_product(sums);
        let seen = |&((_, view), sum): &((usize, &View), &Sum)| {
            sum.iter().map(|(group, _)| view.seen(group)).sorted_unstable().collect_vec()
        };
        let (plain, others): (Vec<_>, Vec<_>) = all.partition(|&((place, _), _)| place == 0);
        let mut known: Vec<_> = plain.iter().map(seen).collect();
        for it @ ((place, view), sum) in plain.into_iter().chain(others) {
            let has_room = ranges.len() < MOST_SUMS && lookups.len() + sum.len() <= MAX_PATTERNS;
            if place > 0 && (!has_room || known.contains(&seen(&it))) {
                continue;
            }
            known.push(seen(&it));
            ranges.push(lookups.len()..lookups.len() + sum.len());
            for (group, table) in sum {
                // Only in a table that adds up does the blank stay in its region while the pieces rest.
                let is_restless = view.is_inverse
                    || pieces.rules.has_blank && (has_alone || !pieces.is_reversible);
                let (own, _) = view.seen(group);
                for piece in (0..=NO_PIECE).filter(|piece| is_restless || own.contains(piece)) {
                    changed_by[usize::from(piece)] |= 1 << lookups.len();
                }
                lookups.push(Lookup::new(&pieces, group, table, view));
            }
        }
        let moved = pieces.rules.moves.iter().map(|mv| {
            let cells =
                (0..).zip(&pieces.variables).filter(|&(cell, _)| mv.moved_cells() >> cell & 1 == 1);
            cells.map(|(cell, &variable)| [cell, variable]).collect()
        });
        Self { moved: moved.collect(), pieces, lookups, ranges, changed_by }
    }

    /// Whether a state that [`estimate`](Self::estimate) cannot read is a dead end.
    pub fn has_whole_goals(&self) -> bool {
        self.pieces.has_whole_goals
    }

    pub fn tables(&self) -> impl Iterator<Item = &PieceTable> {
        self.lookups
            .iter()
            .map(|lookup| &lookup.table)
            .unique_by(|table| Arc::as_ptr(table))
            .map(|table| &**table)
    }

    /// Whether a variable that no rule changes differs from the goals.
    pub fn is_stuck(&self, state: &[u8]) -> bool {
        self.pieces.fixed.iter().any(|&(at, value)| state[usize::from(at)] != value)
    }

    /// `None` if `state` is stuck, or does not have each piece once.
    pub fn estimate(&self, state: &[u8], memo: &mut Memo) -> Option<Cost> {
        let Pieces { variables, of_value, values, .. } = &self.pieces;
        let mut copies = [0; MOST_CELLS];
        for (cell, &variable) in (0..).zip(variables) {
            let piece = usize::from(of_value[usize::from(state[usize::from(variable)])]);
            (memo.cells[piece], copies[piece]) = (cell, copies[piece] + 1);
        }
        memo.has_pieces =
            copies[..values.len()].iter().all(|&copies| copies == 1) && !self.is_stuck(state);
        memo.has_pieces.then(|| {
            for (lookup, distance) in self.lookups.iter().zip(&mut memo.distances) {
                let (placement, blank) = self.place(lookup, state, &memo.cells);
                *distance = lookup.table.distance(placement, blank);
            }
            self.ranges.iter().map(|sum| total(&memo.distances[sum.clone()])).max().unwrap_or(0)
        })
    }

    #[inline(always)]
    fn place(&self, lookup: &Lookup, state: &[u8], cells: &[u8; MOST_CELLS]) -> (Placement, u8) {
        let from = if lookup.is_inverse { state } else { cells };
        let cell =
            |piece: usize| lookup.cells[usize::from(from[usize::from(lookup.sources[piece])])];
        let blank = lookup.cells[usize::from(cells[self.pieces.count % MOST_CELLS])];
        (Placement::new(lookup.pieces, cell), blank * u8::from(self.pieces.rules.has_blank))
    }

    #[inline(always)]
    pub fn stages(&self) -> usize {
        STEPS * self.ranges.len()
    }

    /// One step of the look-ups of one sum, but only of those whose pieces have moved.
    #[inline(always)]
    pub fn update_stage(
        &self,
        Stage { number, parent, memo }: Stage<Memo>,
        child: &[u8],
        mv: impl FnOnce() -> usize,
    ) -> Cost {
        if number == 0 {
            let mut changed = 0;
            (memo.cells, memo.distances, memo.has_pieces) = (parent.cells, parent.distances, true);
            for &[cell, variable] in &self.moved[mv()] {
                let piece =
                    usize::from(self.pieces.of_value[usize::from(child[usize::from(variable)])])
                        % MOST_CELLS;
                memo.cells[piece] = cell;
                changed |= self.changed_by[piece];
            }
            memo.changed = changed;
        }
        let sum = self.ranges[number / STEPS].clone();
        let mut changed = u32::from(memo.changed) & ((1 << sum.end) - (1 << sum.start));
        while changed != 0 {
            let place = changed.trailing_zeros() as usize % MAX_PATTERNS;
            changed &= changed - 1;
            let words: &mut [u64; MAX_PATTERNS] = bytemuck::must_cast_mut(&mut memo.pending);
            let (lookup, pending) = (&self.lookups[place], &mut words[place]);
            // The last step's result is in the low half, and the order in the high one.
            let (found, order) = (*pending as u32, (*pending >> 32) as u16);
            let join = |found: u32, order: u16| u64::from(order) << 32 | u64::from(found);
            match number % STEPS {
                0 => {
                    let (placement, blank) = self.place(lookup, child, &memo.cells);
                    *pending = join(lookup.table.find_place(placement, blank), placement.order);
                }
                1 => *pending = join(lookup.table.find_shape(found, order), order),
                _ => memo.distances[place] = lookup.table.read(found, order),
            }
        }
        if number % STEPS == STEPS - 1 { total(&memo.distances[sum]) } else { 0 }
    }
}

#[inline(always)]
fn total(distances: &[u16]) -> Cost {
    let (sum, bits) =
        distances.iter().fold((0, 0), |(sum, bits), &it| (sum + Cost::from(it), bits | it));
    if bits >= DEAD_END { UNREACHABLE } else { sum }
}
