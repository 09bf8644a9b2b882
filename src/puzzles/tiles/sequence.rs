//! What a walk of the blank needs and does, wherever it starts.

use super::board::Slide;
use super::packing::Packing;
use super::{Board, Direction, Tiles};
use crate::Cost;
use crate::puzzle::Composable;

/// A walk of the blank. It is legal wherever the rectangle around it lies within the board.
#[derive(Clone, Debug)]
pub struct Walk {
    /// The walk made on a board whose edges wrap round. It fits the real board, so it cannot meet
    /// itself across an edge.
    wrapped: Board,
    rows: Reach,
    columns: Reach,
}

/// Along one axis, from the start: where the blank is, and the farthest it has been each way.
#[derive(Clone, Copy, Debug, Default)]
struct Reach {
    now: i8,
    least: i8,
    most: i8,
}

impl Reach {
    fn moved(self, by: i8, room: usize) -> Option<Self> {
        let now = self.now + by;
        let (least, most) = (self.least.min(now), self.most.max(now));
        (usize::from(most.abs_diff(least)) < room).then_some(Self { now, least, most })
    }

    fn is_within(self, other: Self) -> bool {
        self.now == other.now && self.least >= other.least && self.most <= other.most
    }

    fn wrapped(self, room: usize) -> u8 {
        if self.now < 0 { room as u8 - self.now.unsigned_abs() } else { self.now.unsigned_abs() }
    }
}

impl Composable for Tiles {
    type Sequence = Walk;
    type Effect = Board;

    fn alphabet(&self) -> Vec<Direction> {
        Direction::ALL.to_vec()
    }

    #[inline(always)]
    fn letter(&self, direction: Direction) -> usize {
        direction as usize
    }

    fn empty_sequence(&self) -> Walk {
        let wrapped = Board::pack(&(0..self.frame.cells() as u8).collect::<Vec<_>>());
        Walk { wrapped, rows: Reach::default(), columns: Reach::default() }
    }

    fn extend(&self, walk: &Walk, direction: Direction) -> Option<(Walk, Cost)> {
        let (down, right) = direction.offset();
        let rows = walk.rows.moved(down, self.frame.rows)?;
        let columns = walk.columns.moved(right, self.frame.columns)?;
        let target = rows.wrapped(self.frame.rows) * self.frame.columns as u8
            + columns.wrapped(self.frame.columns);
        let wrapped = walk.wrapped.slide(&Slide::new(walk.wrapped.blank(), target));
        Some((Walk { wrapped, rows, columns }, 1))
    }

    fn effect(&self, walk: &Walk) -> Board {
        walk.wrapped
    }

    fn can_replace(&self, substitute: &Walk, original: &Walk) -> bool {
        substitute.rows.is_within(original.rows) && substitute.columns.is_within(original.columns)
    }
}
