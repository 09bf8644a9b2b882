//! Sliding tiles: the 8-, 15- and 24-puzzle, and every other rectangle of up to 25 cells. For larger
//! boards and heavy tiles, see [`large`].
//!
//! ```
//! use deepen::engine::Ida;
//! use deepen::puzzles::tiles::{Goal, Manhattan, Tiles};
//! use deepen::{Engine, Problem};
//!
//! let puzzle = Tiles::new(3, 3, Goal::BlankFirst)?;
//! let board = puzzle.board(&[8, 0, 6, 5, 4, 7, 2, 3, 1])?;
//! let manhattan = Manhattan::new(&puzzle);
//! let report = Ida::new().search(&Problem::new(&puzzle, board).with_heuristic(&manhattan))?;
//! assert_eq!(report.solution().unwrap().cost(), 31);
//! # Ok::<(), deepen::Error>(())
//! ```

mod board;
mod cached;
mod conflict;
pub(crate) mod entry;
mod frame;
mod goal;
mod goal_text;
mod guide;
mod guided;
pub mod large;
mod lines;
mod manhattan;
mod notation;
mod partition;
mod partitions;
mod ranks;
mod sequence;
mod slopes;
mod symmetry;

use std::fmt;

pub use board::{Board, Direction};
use board::{MOST_CELLS, PerCell, Slide};
pub use conflict::LinearConflict;
use frame::Exits;
pub(crate) use frame::Frame;
pub use goal::Goal;
pub use guided::Guided;
pub use manhattan::Manhattan;
pub use partition::Partition;
pub use partitions::Partitions;
pub(crate) use ranks::Boards;
pub use slopes::Slopes;

use crate::heuristic::Step;
use crate::puzzle::{Random, Reversible, Rng};
use crate::{Cost, Puzzle, Result};

/// A sliding-tile puzzle of one size and goal. A move is the direction in which the blank goes.
#[derive(Clone)]
pub struct Tiles {
    frame: Frame,
    goal: Board,
    exits: PerCell<Exits>,
    slides: PerCell<[Slide; 4]>,
}

impl Tiles {
    pub(crate) const MOST_CELLS: usize = MOST_CELLS;

    /// The puzzle of this size.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) unless both sides are at least 2 and there are at most 25 cells.
    pub fn new(rows: usize, columns: usize, goal: Goal) -> Result<Self> {
        Frame::new(rows, columns, goal, MOST_CELLS).map(Self::in_frame)
    }

    /// The puzzle of this size whose goal has these `tiles`, row by row, 0 for the blank.
    ///
    /// # Errors
    /// As for [`new`](Self::new) and [`board`](Self::board).
    pub fn with_goal(rows: usize, columns: usize, tiles: &[u8]) -> Result<Self> {
        Frame::with_goal(rows, columns, tiles, MOST_CELLS).map(Self::in_frame)
    }

    /// `frame` has at most [`MOST_CELLS`](Self::MOST_CELLS).
    pub(crate) fn in_frame(frame: Frame) -> Self {
        let slide = |cell, way| frame.neighbour(cell, way).map(|target| Slide::new(cell, target));
        let slides = |cell| Direction::ALL.map(|way| slide(cell, way).unwrap_or_default());
        Self {
            goal: Board::pack(&frame.goal()),
            exits: PerCell::from_fn(frame.cells(), frame.exits(0), |cell| frame.exits(cell)),
            slides: PerCell::from_fn(frame.cells(), [Slide::default(); 4], slides),
            frame,
        }
    }

    /// The board with these `tiles`, row by row, 0 for the blank.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) unless there is one of each tile.
    pub fn board(&self, tiles: &[u8]) -> Result<Board> {
        self.frame.check(tiles).map(|()| Board::pack(tiles))
    }

    /// The tiles of `board`, row by row, 0 for the blank.
    pub fn tiles(&self, board: &Board) -> Vec<u8> {
        self.placed(board).map(|(_, tile)| tile).collect()
    }

    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The puzzle whose goal is `board`.
    fn towards(&self, board: &Board) -> Self {
        Self { frame: self.frame.towards(&self.tiles(board)), goal: *board, ..self.clone() }
    }

    /// Each cell with its tile.
    #[inline]
    fn placed(&self, board: &Board) -> impl Iterator<Item = (u8, u8)> + Clone {
        (0..self.frame.cells() as u8).map(|cell| (cell, board.tile_at(cell)))
    }

    /// The cell of each tile.
    fn cells_of_tiles(&self, board: &Board) -> PerCell<u8> {
        let mut cells = PerCell::filled(0);
        self.placed(board).for_each(|(cell, tile)| cells[tile] = cell);
        cells
    }

    /// The tile that `step` moves.
    #[inline(always)]
    fn moved_tile(&self, step: Step<Self>) -> u8 {
        step.parent().tile_moved_by(&self.slides[step.parent().blank()][step.mv() as usize])
    }
}

impl Puzzle for Tiles {
    type State = Board;
    type Move = Direction;

    #[inline(always)]
    fn moves(&self, board: &Board) -> impl IntoIterator<Item = Direction> {
        self.moves_after(board, None)
    }

    #[inline(always)]
    fn moves_after(
        &self,
        board: &Board,
        previous: Option<Direction>,
    ) -> impl IntoIterator<Item = Direction> {
        self.exits[board.blank()][previous.map_or(4, |previous| previous as usize)].iter()
    }

    #[inline(always)]
    fn apply(&self, board: &Board, direction: Direction) -> Board {
        board.slide(&self.slides[board.blank()][direction as usize])
    }

    #[inline(always)]
    fn is_goal(&self, board: &Board) -> bool {
        *board == self.goal
    }

    /// Manhattan distance. [`Manhattan`] gives the same numbers much faster.
    fn heuristic(&self, board: &Board) -> Cost {
        let tiles = self.placed(board).filter(|&(_, tile)| tile != 0);
        tiles.map(|(cell, tile)| Cost::from(self.frame.distance_home(tile, cell))).sum()
    }

    #[inline(always)]
    fn is_redundant(&self, previous: Direction, next: Direction) -> bool {
        next.undoes(previous)
    }

    fn cost_period(&self) -> Cost {
        2
    }

    fn is_unsolvable(&self, board: &Board) -> bool {
        self.frame.is_unsolvable(self.placed(board).map(|(_, tile)| tile))
    }

    fn cache_key(&self) -> Option<String> {
        Some(format!("{self:?}"))
    }
}

impl Reversible for Tiles {
    fn goals(&self) -> impl IntoIterator<Item = Board> {
        [self.goal]
    }

    #[inline(always)]
    fn predecessors(&self, board: &Board) -> impl IntoIterator<Item = (Board, Direction)> {
        self.moves(board).into_iter().map(|away| (self.apply(board, away), away.opposite()))
    }
}

impl Random for Tiles {
    fn random_state(&self, rng: &mut Rng) -> Board {
        Board::pack(&self.frame.shuffled(rng))
    }
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        self.frame == other.frame
    }
}

impl Eq for Tiles {}

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tiles({:?})", self.frame)
    }
}
