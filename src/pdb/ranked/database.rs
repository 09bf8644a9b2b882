//! A table as a heuristic.

use super::table::Table;
use crate::heuristic::{Heuristic, Stage, Step};
use crate::{Cost, Puzzle};

/// A table of up to this many bytes stays in the processor's cache, so prefetching does not help.
const FITS_IN_CACHE: usize = 1 << 20;

/// Finds a state's entry in a [`Table`]: the rank of the state's pattern.
///
/// Any closure from a state to an index is a projection; implement the trait to update the index
/// move by move. A second projection that mirrors the state gives a symmetric look-up.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a projection for `{P}`",
    note = "a projection is a function from `&State` to `usize`, or a type that implements `Projection`",
    note = "a closure must name the type of its argument, as in `|state: &State| ...`"
)]
pub trait Projection<P: Puzzle>: Send + Sync {
    /// The index for `state`.
    fn index(&self, state: &P::State) -> usize;

    /// The same as `index(step.child())`, given the index of the step's parent.
    #[inline(always)]
    fn update(&self, _puzzle: &P, _index: usize, step: Step<'_, P>) -> usize {
        self.index(step.child())
    }
}

impl<P: Puzzle, F: Fn(&P::State) -> usize + Send + Sync> Projection<P> for F {
    #[inline(always)]
    fn index(&self, state: &P::State) -> usize {
        self(state)
    }
}

/// Estimates a state by the exact distance of its pattern (Culberson and Schaeffer, 1998).
#[derive(Clone, Debug)]
pub struct PatternDatabase<J, const BITS: usize = 8> {
    table: Table<BITS>,
    projection: J,
}

impl<J, const BITS: usize> PatternDatabase<J, BITS> {
    /// Looks states up in `table` through `projection`.
    pub fn new(table: Table<BITS>, projection: J) -> Self {
        Self { table, projection }
    }
}

impl<P: Puzzle, J: Projection<P>, const BITS: usize> Heuristic<P> for PatternDatabase<J, BITS> {
    /// The state's index in the table.
    type Memo = usize;

    #[inline(always)]
    fn estimate(&self, _: &P, state: &P::State) -> (Cost, usize) {
        let index = self.projection.index(state);
        (self.table.distance(index), index)
    }

    #[inline(always)]
    fn update(&self, puzzle: &P, &index: &usize, step: Step<P>) -> (Cost, usize) {
        let index = self.projection.update(puzzle, index, step);
        (self.table.distance(index), index)
    }

    #[inline(always)]
    fn prefetch(&self, puzzle: &P, &index: &usize, step: Step<P>) -> bool {
        self.table.prefetch(self.projection.update(puzzle, index, step));
        self.table.entries() / (8 / BITS) > FITS_IN_CACHE
    }

    /// One stage computes the index, and the next reads the entry. `prefetch` and `update` would compute it twice.
    #[inline(always)]
    fn stages(&self) -> usize {
        2
    }

    #[inline(always)]
    fn update_stage(&self, puzzle: &P, stage: Stage<usize>, step: Step<P>) -> Cost {
        if stage.number > 0 {
            return self.table.distance(*stage.memo);
        }
        *stage.memo = self.projection.update(puzzle, *stage.parent, step);
        self.table.prefetch(*stage.memo);
        0
    }
}
