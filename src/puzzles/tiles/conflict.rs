//! Linear conflicts (Hansson, Mayer and Yung, 1992).

use super::board::Board;
use super::cells::{LARGEST, PerCell};
use super::lines::Lines;
use super::manhattan::Manhattan;
use super::packing::Packing;
use super::rules::{SlidingTiles, Tiles};
use super::widths::WIDTHS;
use crate::Cost;
use crate::heuristic::{BeamWidths, Estimates, Heuristic, Step};

/// Manhattan distance, plus two moves for each tile that must leave its row or column to let
/// others of that line pass.
#[derive(Clone, Debug)]
pub struct LinearConflict<B = Board> {
    pub(super) manhattan: Manhattan<B>,
    pub(super) lines: [Lines; 2],
    /// By axis, then by line: a bit for each of the first eight. A look-up is quicker than the shifts.
    pub(super) bits: [PerCell<u16, LARGEST>; 2],
}

impl<B: Packing> LinearConflict<B> {
    /// The heuristic for this puzzle.
    pub fn new(puzzle: &SlidingTiles<B>) -> Self {
        let bits = [0, 8].map(|first| PerCell::from_fn(8, 0, |line| 1 << (first + line)));
        Self { manhattan: Manhattan::new(puzzle), lines: Lines::both(&puzzle.frame), bits }
    }

    /// The estimate from scratch, and the `bits` of the lines that have no conflict.
    #[inline(always)]
    pub(super) fn count(&self, puzzle: &SlidingTiles<B>, board: &B) -> (u32, u16) {
        let (mut total, mut clear) = (self.manhattan.estimate(puzzle, board).1, 0);
        for (lines, bits) in self.lines.iter().zip(&self.bits) {
            for line in lines.numbers() {
                let tile_at = |cell| board.tile_at(cell);
                let detours = if B::IS_LARGE && puzzle.is_heavy {
                    lines.heavy_detours(line, tile_at)
                } else {
                    lines.detours(line, tile_at)
                };
                total += detours;
                clear |= bits[line] * u16::from(detours == 0);
            }
        }
        (total, clear)
    }

    /// The estimate of the cost from `origin` to each board.
    pub(super) fn towards<'a>(
        puzzle: &'a SlidingTiles<B>,
        origin: &B,
    ) -> Estimates<'a, SlidingTiles<B>> {
        let back = Self::new(&puzzle.towards(origin));
        Box::new(move |board| back.count(puzzle, board).0.into())
    }
}

/// A small board is updated in one step. A large one is updated in two stages.
impl Heuristic<Tiles> for LinearConflict {
    type Memo = u32;

    fn estimate(&self, puzzle: &Tiles, board: &Board) -> (Cost, u32) {
        let (total, _) = self.count(puzzle, board);
        (total.into(), total)
    }

    #[inline(always)]
    fn update(&self, puzzle: &Tiles, before: &u32, step: Step<Tiles>) -> (Cost, u32) {
        let mut total = self.manhattan.update(puzzle, before, step).1;
        let (lines, parent, child) = (&self.lines[step.mv().axis()], step.parent(), step.child());
        let tile = puzzle.moved_tile(step);
        let (line, [leaves, enters]) = lines.crossing(tile, [child.blank(), parent.blank()]);
        if leaves | enters {
            let (change, _) =
                lines.change(line, [tile, parent.blank()], |cell| parent.tile_at(cell));
            total = total.wrapping_add_signed(change);
        }
        (total.into(), total)
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn estimates_from<'a>(
        &'a self,
        puzzle: &'a Tiles,
        origin: &Board,
    ) -> Option<Estimates<'a, Tiles>> {
        Some(Self::towards(puzzle, origin))
    }

    fn beam_widths(&self) -> BeamWidths {
        WIDTHS
    }
}
