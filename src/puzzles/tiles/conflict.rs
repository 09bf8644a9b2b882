//! Linear conflicts (Hansson, Mayer and Yung, 1992).

use super::lines::Lines;
use super::{Board, Manhattan, Tiles};
use crate::Cost;
use crate::heuristic::{Estimates, Heuristic, Step};

/// Manhattan distance, plus two moves for each tile that must leave its row or column to let
/// others of that line pass.
#[derive(Clone, Debug)]
pub struct LinearConflict {
    manhattan: Manhattan,
    lines: [Lines; 2],
}

impl LinearConflict {
    /// The heuristic for this size and goal.
    pub fn new(puzzle: &Tiles) -> Self {
        Self { manhattan: Manhattan::new(puzzle), lines: Lines::both(&puzzle.frame) }
    }
}

impl Heuristic<Tiles> for LinearConflict {
    type Memo = u32;

    fn estimate(&self, puzzle: &Tiles, board: &Board) -> (Cost, u32) {
        let mut total = self.manhattan.estimate(puzzle, board).1;
        for lines in &self.lines {
            total += lines
                .numbers()
                .map(|line| lines.detours(line, |cell| board.tile_at(cell)))
                .sum::<u32>();
        }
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
        let back = Self::new(&puzzle.towards(origin));
        Some(Box::new(move |board| back.estimate(puzzle, board).0))
    }
}
