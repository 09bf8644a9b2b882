//! The ways in which one table is looked up: for images of a state, and of its inverse.

use std::sync::Arc;

use itertools::Itertools;

use super::design::Chosen;
use crate::pdb::product::ProductTable;
use crate::puzzle::Rng;
use crate::puzzles::twisty::colouring::Colouring;
use crate::puzzles::twisty::hashing::Hashing;
use crate::puzzles::twisty::key::Key;
use crate::puzzles::twisty::permutation::Permutation;
use crate::puzzles::twisty::puzzle::Twisty;
use crate::puzzles::twisty::state::State;

/// In all tables together, roughly. Each further one is read for every node that is expanded, and cuts off less.
pub(super) const MOST_VIEWS: usize = 16;
/// The distances of the first so many views are kept with a state.
pub(super) const KEPT: usize = 16;
/// More sets of views than this are not worth going through for one move more.
const MOST_SETS: usize = 6;

/// A byte for each kept view: its distance, or all ones or zeros to make a set of views.
pub(super) type PerView = [u8; KEPT];

/// The symmetries under which a pattern tells different things.
pub(super) struct Angles {
    /// Each with what it tells.
    pub images: Vec<(usize, Colouring)>,
    /// Whether a state is as far from the pattern's goal as its inverse. That holds if the pattern's orbits are
    /// groups: every move has an inverse, and tables take nothing for forbidden.
    is_invertible: bool,
}

impl Angles {
    pub fn new(puzzle: &Twisty, pattern: &Colouring, most_views: usize) -> Self {
        let (rules, symmetries) = (puzzle.rules(), puzzle.symmetry_group());
        let is_invertible =
            rules.orbits.iter().all(|it| it.period.is_some() || pattern.is_blank_on(it));
        // Neighbours in the group's own order are alike.
        let mut order = (0..symmetries.len()).collect_vec();
        Rng::new(0).shuffle(&mut order[1..]);
        let images = order.into_iter().map(|it| (it, pattern.seen_through(&symmetries[it])));
        let images = images.unique_by(|(_, image)| image.clone());
        Self { images: images.take(most_views >> u8::from(is_invertible)).collect(), is_invertible }
    }

    /// The set of those that hide `mv`, as views from the `first` on.
    fn hiding(&self, mv: &Permutation, first: usize) -> PerView {
        let image = |view: usize| self.images.get(view.checked_sub(first)?);
        std::array::from_fn(|view| {
            u8::MAX * u8::from(image(view).is_some_and(|(_, it)| it.hides(mv)))
        })
    }
}

pub(super) struct View {
    pub table: Arc<ProductTable>,
    /// It and all later views are skipped for a state that has a kept distance as great as this.
    pub needless_from: Option<u8>,
    row: Key,
    column: Key,
    /// If it is the last of some views that between them hide every move: for each move, the set that hides it.
    /// The first or last move of a solution is one of those, so the set's distances are all too low by 1.
    hiding: Vec<PerView>,
}

#[derive(Default)]
pub(super) struct Views {
    pub all: Vec<View>,
    /// For each move, the views of the inverse that hide it. Their distances are the same after it.
    pub unchanged: Vec<PerView>,
    /// So many of the first views have their distances kept.
    pub kept: usize,
}

impl Views {
    pub fn add(
        &mut self,
        puzzle: &Twisty,
        chosen: &Chosen,
        table: &Arc<ProductTable>,
        hashing: Hashing,
    ) {
        let (rules, symmetries, design) = (puzzle.rules(), puzzle.symmetry_group(), &chosen.design);
        let angles = Angles::new(puzzle, &design.pattern(rules), chosen.views);
        let family = |is_inverse| {
            let views = angles.images.iter().map(|&(symmetry, _)| {
                let key =
                    |pattern| Key::new(rules, pattern, &symmetries[symmetry], is_inverse, hashing);
                let (row, column) = (key(&design.rows), key(&design.columns));
                View {
                    table: Arc::clone(table),
                    needless_from: None,
                    row,
                    column,
                    hiding: Vec::new(),
                }
            });
            (is_inverse, views.collect_vec())
        };
        let families =
            [false, true].into_iter().filter(|&it| !it || angles.is_invertible).map(family);
        let families = families.sorted_by_key(|(_, it)| it[0].row.terms() + it[0].column.terms());
        let first = self.all.len();
        self.unchanged.resize(rules.moves.len(), [0; KEPT]);
        for (is_inverse, mut views) in families {
            // The distances of views that may be skipped would go stale.
            if chosen.needless_from.is_none() {
                let hiding =
                    rules.moves.iter().map(|mv| angles.hiding(mv, self.all.len())).collect_vec();
                for (unchanged, set) in
                    self.unchanged.iter_mut().zip(&hiding).filter(|_| is_inverse)
                {
                    *unchanged = std::array::from_fn(|view| unchanged[view] | set[view]);
                }
                views[angles.images.len() - 1].hiding = least_sets(&hiding);
                self.kept = KEPT.min(self.all.len() + views.len());
            }
            self.all.append(&mut views);
        }
        self.all[first].needless_from = chosen.needless_from;
    }
}

/// The `sets` that contain no other, unless one is empty or they are many.
fn least_sets(sets: &[PerView]) -> Vec<PerView> {
    let sets = sets.iter().copied().unique().collect_vec();
    let contains =
        |set: &PerView, other: &PerView| set != other && set.iter().zip(other).all(|(a, b)| a >= b);
    let least = sets
        .iter()
        .copied()
        .filter(|set| !sets.iter().any(|other| contains(set, other)))
        .collect_vec();
    if least.len() > MOST_SETS || least == [[0; KEPT]] { Vec::new() } else { least }
}

/// The greatest of the `distances` of a `set` of views.
#[inline(always)]
pub(super) fn greatest(distances: &PerView, set: &PerView) -> u8 {
    // Halving, which compiles to vector instructions where a plain fold does not.
    let mut most: PerView = std::array::from_fn(|view| distances[view] & set[view]);
    for half in [8, 4, 2, 1] {
        let other = (u128::from_le_bytes(most) >> (8 * half)).to_le_bytes();
        most = std::array::from_fn(|view| most[view].max(other[view]));
    }
    most[0]
}

impl View {
    /// Those of the patterns of the row and the column.
    #[inline(always)]
    pub fn keys(&self, state: &State) -> [u64; 2] {
        [self.row.of(state), self.column.of(state)]
    }

    #[inline(always)]
    pub fn has_joint_bound(&self) -> bool {
        !self.hiding.is_empty()
    }

    /// The bound that follows from the `distances` of this view and those before it. It is 0 in the goal.
    #[inline(always)]
    pub fn joint_bound(&self, distances: &PerView) -> u8 {
        let least = self.hiding.iter().map(|set| greatest(distances, set)).min().unwrap_or(0);
        least.saturating_add((least > 0).into())
    }
}
