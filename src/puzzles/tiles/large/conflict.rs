//! How linear conflicts are updated on large boards.

use std::hint::select_unpredictable;

use super::{Board, LargeTiles};
use crate::Cost;
use crate::heuristic::{BeamWidths, Children, Estimates, Heuristic, Stage, Step};
use crate::puzzles::tiles::conflict::LinearConflict;
use crate::puzzles::tiles::lines::Lines;
use crate::puzzles::tiles::widths::WIDTHS;

#[derive(Clone, Copy, Debug)]
pub struct Memo {
    total: u32,
    /// A bit for each of the first eight rows and columns that has no conflict. A tile leaves such a line for free.
    clear: u16,
    /// The line whose conflicts are yet to be brought up to date in the total.
    changed: Option<u8>,
}

/// As [`Lines::change`], when the heavy tile on the cell `from` slides.
#[inline(never)]
fn heavy_change(lines: &Lines, line: u8, board: &Board, from: u8) -> (i32, bool) {
    let mut after = board.tiles;
    (after[from], after[board.blank]) = (0, after[from]);
    let [before, after] =
        [&board.tiles, &after].map(|tiles| lines.heavy_detours(line, |cell| tiles[cell]));
    (after.cast_signed() - before.cast_signed(), after > 0)
}

/// Few moves change the conflicts of a line. Updates come in two stages, so that those moves can be picked out with
/// no branch. Neither stage reads the child's tiles, so a caller that does not keep them need not make them.
impl Heuristic<LargeTiles> for LinearConflict<Board> {
    type Memo = Memo;

    fn estimate(&self, puzzle: &LargeTiles, board: &Board) -> (Cost, Memo) {
        let (total, clear) = self.count(puzzle, board);
        (total.into(), Memo { total, clear, changed: None })
    }

    #[inline(always)]
    fn stages(&self) -> usize {
        2
    }

    #[inline(always)]
    #[expect(clippy::needless_bitwise_bool, reason = "a branch would be mispredicted")]
    fn update_stage(
        &self,
        puzzle: &LargeTiles,
        stage: Stage<Memo>,
        step: Step<LargeTiles>,
    ) -> Cost {
        let (axis, board, from) = (step.mv().axis(), step.parent(), step.child().blank);
        let (Stage { number, parent, memo }, lines, tile) =
            (stage, &self.lines[axis], board.tiles[from]);
        if number == 0 {
            let (line, [leaves, enters]) = lines.crossing(tile, [from, board.blank]);
            let had_conflicts = parent.clear & self.bits[axis][line] == 0;
            let is_changed = enters | (leaves & had_conflicts);
            let total = self.manhattan.update(puzzle, &parent.total, step).1;
            *memo = Memo { total, clear: parent.clear, changed: is_changed.then_some(line) };
            return select_unpredictable(is_changed, 0, total).into();
        }
        if let Some(line) = memo.changed.take() {
            let (change, has_conflicts) = if puzzle.is_heavy {
                heavy_change(lines, line, board, from)
            } else {
                lines.change(line, [tile, board.blank], |cell| board.tiles[cell])
            };
            let bit = self.bits[axis][line];
            memo.total = memo.total.wrapping_add_signed(change);
            memo.clear = (memo.clear | bit) ^ (bit * u16::from(has_conflicts));
        }
        memo.total.into()
    }

    #[inline(always)]
    fn finish_stages(&self, puzzle: &LargeTiles, children: &mut impl Children<LargeTiles, Memo>) {
        children.retain(|memo| memo.changed.is_some());
        children.sift(
            #[inline(always)]
            |parent, memo, step| self.update_stage(puzzle, Stage { number: 1, parent, memo }, step),
        );
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn estimates_from<'a>(
        &'a self,
        puzzle: &'a LargeTiles,
        origin: &Board,
    ) -> Option<Estimates<'a, LargeTiles>> {
        Some(Self::towards(puzzle, origin))
    }

    fn beam_widths(&self) -> BeamWidths {
        WIDTHS
    }
}
