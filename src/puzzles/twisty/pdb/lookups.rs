//! The ways in which one table is looked up: for images of a state, and of its inverse.

use std::sync::Arc;

use itertools::Itertools;

use super::design::Chosen;
use crate::heuristic::product::ProductTable;
use crate::puzzle::Rng;
use crate::puzzles::twisty::colouring::Colouring;
use crate::puzzles::twisty::hashing::Hashing;
use crate::puzzles::twisty::key::Key;
use crate::puzzles::twisty::permutation::Permutation;
use crate::puzzles::twisty::puzzle::Twisty;
use crate::puzzles::twisty::state::State;

/// About the most look-ups for one state, in all tables together. Each further one cuts off fewer nodes.
pub(super) const MOST_LOOKUPS: usize = 16;
/// The distances from this many look-ups are kept in a state's memo.
pub(super) const KEPT: usize = 16;
/// A [joint bound](Lookup::joint_bound) over more sets than this costs more than it gains.
const MOST_SETS: usize = 6;

/// A byte for each kept look-up. It is a distance or, in a set of look-ups, 255 for a member and 0 otherwise.
pub(super) type PerLookup = [u8; KEPT];

/// The different images of a pattern under the symmetries.
pub(super) struct Images {
    /// Each with the number of its symmetry.
    pub all: Vec<(usize, Colouring)>,
    /// Whether the inverse of a state can be looked up.
    is_invertible: bool,
}

impl Images {
    pub fn new(puzzle: &Twisty, pattern: &Colouring, most_lookups: usize) -> Self {
        let (rules, symmetries) = (puzzle.rules(), puzzle.symmetry_group());
        let is_invertible = pattern.is_invertible(rules);
        // Symmetries that are neighbours in the group's own order give similar images.
        let mut order = (0..symmetries.len()).collect_vec();
        Rng::new(0).shuffle(&mut order[1..]);
        let images = order.into_iter().map(|it| (it, pattern.under(&symmetries[it])));
        let images = images.unique_by(|(_, image)| image.clone());
        Self { all: images.take(most_lookups >> u8::from(is_invertible)).collect(), is_invertible }
    }

    /// The set of the images that `mv` leaves solved. Their look-ups are numbered from `first`.
    fn left_solved(&self, mv: &Permutation, first: usize) -> PerLookup {
        let image = |lookup: usize| self.all.get(lookup.checked_sub(first)?);
        std::array::from_fn(|lookup| {
            u8::MAX * u8::from(image(lookup).is_some_and(|(_, it)| it.stays_solved(mv)))
        })
    }
}

/// One way to look a table up: for one symmetric image of the state, or of its inverse.
pub(super) struct Lookup {
    pub table: Arc<ProductTable>,
    /// It and all later look-ups are skipped for a state that has a kept distance as great as this.
    pub skipped_from: Option<u8>,
    row: Key,
    column: Key,
    /// For each move, the set of look-ups whose patterns that move leaves solved. Only the last look-up of a
    /// family has these, and only if no set is empty.
    left_solved: Vec<PerLookup>,
}

/// The look-ups of one table, for the images of either a state or its inverse.
pub(super) struct Family {
    pub is_inverse: bool,
    /// The place of the first among all look-ups, and that of its image among the images of all tables.
    pub first_lookup: usize,
    pub first_image: usize,
    /// For each look-up, the pattern that it reads.
    pub images: Vec<Colouring>,
}

#[derive(Default)]
pub(super) struct Lookups {
    pub all: Vec<Lookup>,
    /// Those that are never skipped.
    pub families: Vec<Family>,
    /// For each move, the look-ups of the inverse whose distances that move does not change.
    pub unchanged: Vec<PerLookup>,
    /// The number of look-ups whose distances are kept.
    pub kept: usize,
}

impl Lookups {
    pub fn add(
        &mut self,
        puzzle: &Twisty,
        chosen: &Chosen,
        table: &Arc<ProductTable>,
        hashing: Hashing,
    ) {
        let (rules, symmetries, design) = (puzzle.rules(), puzzle.symmetry_group(), &chosen.design);
        let images = Images::new(puzzle, &design.pattern(rules), chosen.lookups);
        let family = |is_inverse| {
            let lookups = images.all.iter().map(|&(symmetry, _)| {
                let key =
                    |pattern| Key::new(rules, pattern, &symmetries[symmetry], is_inverse, hashing);
                let (row, column) = (key(&design.rows), key(&design.columns));
                Lookup {
                    table: Arc::clone(table),
                    skipped_from: None,
                    row,
                    column,
                    left_solved: Vec::new(),
                }
            });
            (is_inverse, lookups.collect_vec())
        };
        let mut families = vec![family(false)];
        families.extend(images.is_invertible.then(|| family(true)));
        // The family whose keys are quicker to compute goes first.
        let runs = |(_, it): &(bool, Vec<Lookup>)| it[0].row.runs() + it[0].column.runs();
        if families.last().map(runs) < families.first().map(runs) {
            families.reverse();
        }
        let first = self.all.len();
        let first_image = self.families.last().map_or(0, |it| it.first_image + it.images.len());
        self.unchanged.resize(rules.moves.len(), [0; KEPT]);
        for (is_inverse, mut lookups) in families {
            // The distances of look-ups that may be skipped would go stale.
            if chosen.skipped_from.is_none() {
                let left_solved = rules
                    .moves
                    .iter()
                    .map(|mv| images.left_solved(mv, self.all.len()))
                    .collect_vec();
                for (unchanged, set) in
                    self.unchanged.iter_mut().zip(&left_solved).filter(|_| is_inverse)
                {
                    *unchanged = std::array::from_fn(|lookup| unchanged[lookup] | set[lookup]);
                }
                lookups[images.all.len() - 1].left_solved = least_sets(&left_solved);
                self.kept = KEPT.min(self.all.len() + lookups.len());
                let images = images.all.iter().map(|(_, image)| image.clone()).collect();
                self.families.push(Family {
                    is_inverse,
                    first_lookup: self.all.len(),
                    first_image,
                    images,
                });
            }
            self.all.append(&mut lookups);
        }
        self.all[first].skipped_from = chosen.skipped_from;
    }
}

/// The `sets` that contain no other, unless one is empty or they are many.
fn least_sets(sets: &[PerLookup]) -> Vec<PerLookup> {
    let sets = sets.iter().copied().unique().collect_vec();
    let contains = |set: &PerLookup, other: &PerLookup| {
        set != other && set.iter().zip(other).all(|(a, b)| a >= b)
    };
    let least = sets
        .iter()
        .copied()
        .filter(|set| !sets.iter().any(|other| contains(set, other)))
        .collect_vec();
    if least.len() > MOST_SETS || least == [[0; KEPT]] { Vec::new() } else { least }
}

/// The greatest of the `distances` of a `set` of look-ups.
#[inline(always)]
pub(super) fn greatest(distances: &PerLookup, set: &PerLookup) -> u8 {
    // Halving, which compiles to vector instructions where a plain fold does not.
    let mut most: PerLookup = std::array::from_fn(|lookup| distances[lookup] & set[lookup]);
    for half in [8, 4, 2, 1] {
        let other = (u128::from_le_bytes(most) >> (8 * half)).to_le_bytes();
        most = std::array::from_fn(|lookup| most[lookup].max(other[lookup]));
    }
    most[0]
}

impl Lookup {
    /// The keys of the row's pattern and of the column's.
    #[inline(always)]
    pub fn keys(&self, state: &State) -> [u64; 2] {
        [self.row.of(state), self.column.of(state)]
    }

    /// Whether it and all later look-ups are skipped for a state with these `distances`.
    #[inline(always)]
    pub fn is_skipped(&self, distances: &PerLookup) -> bool {
        self.skipped_from.is_some_and(|enough| greatest(distances, &[u8::MAX; KEPT]) >= enough)
    }

    #[inline(always)]
    pub fn has_joint_bound(&self) -> bool {
        !self.left_solved.is_empty()
    }

    /// A bound from the `distances` of this look-up and those before it. It is 0 in the goal.
    ///
    /// Patterns that the last move of a solution leaves solved were solved one move earlier, so their distances
    /// are too low by at least 1. Any move may be the last, so the least of these bounds holds. For look-ups of
    /// the inverse, the same is true of the first move.
    #[inline(always)]
    pub fn joint_bound(&self, distances: &PerLookup) -> u8 {
        let least = self.left_solved.iter().map(|set| greatest(distances, set)).min().unwrap_or(0);
        least.saturating_add((least > 0).into())
    }
}
