//! One heuristic, asked about several images of a state.

use super::estimate::{Heuristic, Stage, Step};
use crate::puzzle::Symmetries;
use crate::{Cost, Error, Result};

/// The greatest estimate for the images of a state under `N` of the puzzle's [`Symmetries`].
///
/// Each image has a memo of its own. Depth-first search prefetches for one image after another, and
/// stops at the first that cuts the state off.
///
/// ```
/// use deepen::heuristic::{CompactDatabase, Images};
/// use deepen::puzzles::tiles::{Board, Goal, Tiles};
/// use deepen::{Heuristic, setup::Setup};
///
/// let puzzle = Tiles::new(3, 3, Goal::BlankFirst)?;
/// let top_row = |board: &Board| puzzle.tiles(board).iter().map(|&tile| tile.min(3)).collect::<Vec<_>>();
/// let table = CompactDatabase::build(&puzzle, "top row", top_row, &Setup::new())?;
/// let board = puzzle.board(&[3, 1, 2, 0, 4, 5, 6, 7, 8])?;
/// let mirrored = Images::new(&puzzle, table, [0, 1])?;
/// assert_eq!(mirrored.estimate(&puzzle, &board).0, 1);
/// # Ok::<(), deepen::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Images<H, const N: usize> {
    heuristic: H,
    symmetries: [usize; N],
}

impl<H, const N: usize> Images<H, N> {
    /// Asks `heuristic` about the images under these `symmetries`. The state itself is that under 0.
    ///
    /// # Errors
    /// [`Error::Invalid`] if `puzzle` has no symmetry of such a number.
    pub fn new<P: Symmetries>(puzzle: &P, heuristic: H, symmetries: [usize; N]) -> Result<Self> {
        check_numbers(&symmetries, puzzle.symmetries())?;
        Ok(Self { heuristic, symmetries })
    }
}

pub(crate) fn check_numbers(symmetries: &[usize], count: usize) -> Result<()> {
    match symmetries.iter().find(|&&symmetry| symmetry >= count) {
        Some(symmetry) => Err(Error::Invalid(format!(
            "found the symmetry {symmetry}, but the puzzle has {count}, numbered from 0"
        ))),
        None => Ok(()),
    }
}

#[derive(Clone)]
pub struct Memo<State, Inner, const N: usize> {
    memos: [Inner; N],
    /// During an update: the image of the child that is being estimated.
    image: State,
}

impl<P: Symmetries, H: Heuristic<P>, const N: usize> Heuristic<P> for Images<H, N> {
    type Memo = Memo<P::State, H::Memo, N>;

    fn estimate(&self, puzzle: &P, state: &P::State) -> (Cost, Self::Memo) {
        let mut greatest = 0;
        let memos = self.symmetries.map(|symmetry| {
            let (estimate, memo) = self.heuristic.estimate(puzzle, &puzzle.image(state, symmetry));
            greatest = estimate.max(greatest);
            memo
        });
        (greatest, Memo { memos, image: state.clone() })
    }

    /// A heuristic with no stages of its own gets two: its prefetch, and its update.
    #[inline(always)]
    fn stages(&self) -> usize {
        N * self.heuristic.stages().max(2)
    }

    #[inline(always)]
    fn update_stage(&self, puzzle: &P, stage: Stage<Self::Memo>, step: Step<P>) -> Cost {
        let (own, each) = (self.heuristic.stages(), self.heuristic.stages().max(2));
        let (place, number) = (stage.number / each, stage.number % each);
        let (symmetry, Memo { memos, image }) = (self.symmetries[place], stage.memo);
        if number == 0 {
            *image = puzzle.image(step.child(), symmetry);
        }
        // The compiler leaves these out for a heuristic that looks only at the child.
        let (before, mv) = (
            puzzle.image(step.parent(), symmetry),
            puzzle.move_image(step.parent(), step.mv(), symmetry),
        );
        let (step, parent, memo) =
            (Step::new(&before, mv, image), &stage.parent.memos[place], &mut memos[place]);
        match (own, number) {
            (0, 0) => {
                self.heuristic.prefetch(puzzle, parent, step);
                0
            }
            (0, _) => {
                let estimate;
                (estimate, *memo) = self.heuristic.update(puzzle, parent, step);
                estimate
            }
            _ if number < own => {
                self.heuristic.update_stage(puzzle, Stage { number, parent, memo }, step)
            }
            _ => 0,
        }
    }
}
