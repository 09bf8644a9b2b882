//! Heuristics that bring a beam a guide.

use std::fmt;

use super::guide::Guide;
use super::large::{self, LargeTiles};
use super::{Board, Tiles};
use crate::heuristic::{Children, Heuristic, Stage, Step};
use crate::{Cost, Puzzle};

/// The estimates of another heuristic, with a [guide](Heuristic::guide) that is fitted to large boards whose moves all
/// cost 1. Beams find much shorter solutions with it. Other engines gain nothing.
#[derive(Clone)]
pub struct Guided<H> {
    estimates: H,
    guide: Guide,
}

impl<H> Guided<H> {
    /// For this puzzle.
    pub fn new(puzzle: &Tiles, estimates: H) -> Self {
        Self { estimates, guide: Guide::new(&puzzle.frame) }
    }

    /// For this puzzle of the larger type.
    pub fn large(puzzle: &LargeTiles, estimates: H) -> Self {
        Self { estimates, guide: Guide::new(puzzle.frame()) }
    }
}

/// The two types of board are read alike.
macro_rules! guided {
    ($puzzle:ty, $board:ty) => {
        impl<H: Heuristic<$puzzle>> Heuristic<$puzzle> for Guided<H> {
            type Memo = (H::Memo, i32);

            fn estimate(&self, puzzle: &$puzzle, board: &$board) -> (Cost, Self::Memo) {
                let (h, memo) = self.estimates.estimate(puzzle, board);
                (h, (memo, self.guide.score(puzzle.frame().cells(), |cell| board.tile_at(cell))))
            }

            #[inline(always)]
            fn stages(&self) -> usize {
                self.estimates.stages().max(1)
            }

            #[inline(always)]
            fn update_stage(
                &self,
                puzzle: &$puzzle,
                stage: Stage<Self::Memo>,
                step: Step<$puzzle>,
            ) -> Cost {
                let Stage { number, parent: (parent, before), memo: (memo, score) } = stage;
                if number == 0 {
                    let (board, from) = (step.parent(), step.child().blank());
                    *score =
                        before + self.guide.change(from, board.blank(), |cell| board.tile_at(cell));
                }
                if self.estimates.stages() > 0 {
                    return self.estimates.update_stage(
                        puzzle,
                        Stage { number, parent, memo },
                        step,
                    );
                }
                let h;
                (h, *memo) = self.estimates.update(puzzle, parent, step);
                h
            }

            #[inline(always)]
            fn finish_stages(
                &self,
                puzzle: &$puzzle,
                children: &mut impl Children<$puzzle, Self::Memo>,
            ) {
                self.estimates.finish_stages(puzzle, &mut Unscored(children));
            }

            fn is_consistent(&self) -> bool {
                self.estimates.is_consistent()
            }

            #[inline(always)]
            fn guide(&self, _: Cost, (_, score): &Self::Memo) -> f32 {
                *score as f32
            }
        }
    };
}

guided!(Tiles, Board);
guided!(LargeTiles, large::Board);

/// Children as the estimates see them.
struct Unscored<'a, C>(&'a mut C);

impl<P: Puzzle, Memo, C: Children<P, (Memo, i32)>> Children<P, Memo> for Unscored<'_, C> {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    fn visit(&mut self, mut visit: impl FnMut(&mut Memo, P::Move, &P::State)) {
        self.0.visit(|(memo, _), mv, state| visit(memo, mv, state));
    }

    #[inline(always)]
    fn retain(&mut self, mut is_wanted: impl FnMut(&Memo) -> bool) {
        self.0.retain(|(memo, _)| is_wanted(memo));
    }

    #[inline(always)]
    fn sift(&mut self, mut estimate: impl FnMut(&Memo, &mut Memo, Step<P>) -> Cost) {
        self.0.sift(
            #[inline(always)]
            |(parent, _), (memo, _), step| estimate(parent, memo, step),
        );
    }
}

impl<H: fmt::Debug> fmt::Debug for Guided<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Guided").field(&self.estimates).finish_non_exhaustive()
    }
}
