//! Sliding tiles: the 8-, 15- and 24-puzzle, and every other rectangle of up to 25 cells.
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
mod database;
mod goal;
mod manhattan;
mod notation;
mod partition;
mod partitions;
mod pattern;
mod ranks;
mod sequence;
mod slopes;
mod symmetry;

use std::fmt;

use itertools::Itertools;

pub use board::{Board, Direction};
use board::{MOST_CELLS, PerCell, Slide};
pub use conflict::LinearConflict;
pub use goal::Goal;
pub use manhattan::Manhattan;
pub use partition::Partition;
pub use partitions::Partitions;
pub(crate) use ranks::Boards;
pub use slopes::Slopes;

use super::move_list::MoveList;
use super::permutation;
use crate::heuristic::Step;
use crate::puzzle::{Random, Reversible, Rng};
use crate::{Cost, Error, Puzzle, Result};

/// A sliding-tile puzzle of one size and goal. A move is the direction in which the blank goes.
#[derive(Clone)]
pub struct Tiles {
    rows: usize,
    columns: usize,
    /// `None` for a goal that was given as a board.
    convention: Option<Goal>,
    goal: Board,
    /// The cell of each tile in the goal.
    homes: PerCell<u8>,
    /// Whether a file gave the size, which the number of tiles would not tell.
    writes_size: bool,
    /// For each cell of the blank: where it can go after a move in each direction, and after none.
    exits: PerCell<[MoveList<Direction, 4>; 5]>,
    slides: PerCell<[Slide; 4]>,
}

impl Tiles {
    /// The puzzle of this size.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless both sides are at least 2 and there are at most 25 cells.
    pub fn new(rows: usize, columns: usize, goal: Goal) -> Result<Self> {
        check_size(rows, columns)?;
        let puzzle = Self::with_goal(rows, columns, &goal.tiles(rows, columns))?;
        Ok(Self { convention: Some(goal), ..puzzle })
    }

    /// The puzzle of this size whose goal has these `tiles`, row by row, 0 for the blank.
    ///
    /// # Errors
    /// As for [`new`](Self::new) and [`board`](Self::board).
    pub fn with_goal(rows: usize, columns: usize, tiles: &[u8]) -> Result<Self> {
        check_size(rows, columns)?;
        let goal = pack(tiles, rows * columns)?;
        let mut homes = PerCell::filled(0);
        tiles.iter().zip(0..).for_each(|(&tile, cell)| homes[tile] = cell);
        let mut puzzle = Self {
            rows,
            columns,
            convention: None,
            goal,
            homes,
            writes_size: false,
            exits: PerCell::filled([MoveList::empty(Direction::Up); 5]),
            slides: PerCell::filled([Slide::default(); 4]),
        };
        for (cell, direction) in (0..tiles.len() as u8).cartesian_product(Direction::ALL) {
            if let Some(target) = puzzle.neighbour(cell, direction) {
                puzzle.slides[cell][direction as usize] = Slide::new(cell, target);
                for previous in (0..5).filter(|&previous| previous != direction.opposite() as usize)
                {
                    puzzle.exits[cell][previous].push(direction);
                }
            }
        }
        Ok(puzzle)
    }

    /// The board with these `tiles`, row by row, 0 for the blank.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there is one of each tile.
    pub fn board(&self, tiles: &[u8]) -> Result<Board> {
        pack(tiles, self.cells())
    }

    /// The tiles of `board`, row by row, 0 for the blank.
    pub fn tiles(&self, board: &Board) -> Vec<u8> {
        self.placed(board).map(|(_, tile)| tile).collect()
    }

    /// How many boards are solvable, roughly.
    pub(crate) fn states(&self) -> f64 {
        permutation::count(self.cells()) / 2.0
    }

    pub(crate) fn cells(&self) -> usize {
        self.rows * self.columns
    }

    /// Each cell with its tile.
    #[inline]
    fn placed(&self, board: &Board) -> impl Iterator<Item = (u8, u8)> + Clone {
        (0..self.cells() as u8).map(|cell| (cell, board.tile_at(cell)))
    }

    /// The cell of each tile.
    fn cells_of_tiles(&self, board: &Board) -> PerCell<u8> {
        let mut cells = PerCell::filled(0);
        self.placed(board).for_each(|(cell, tile)| cells[tile] = cell);
        cells
    }

    fn row_and_column(&self, cell: u8) -> (u8, u8) {
        (cell / self.columns as u8, cell % self.columns as u8)
    }

    fn neighbour(&self, cell: u8, direction: Direction) -> Option<u8> {
        let ((row, column), (down, right)) = (self.row_and_column(cell), direction.offset());
        let row = row.checked_add_signed(down).filter(|&row| row < self.rows as u8)?;
        let column = column.checked_add_signed(right).filter(|&c| c < self.columns as u8)?;
        Some(row * self.columns as u8 + column)
    }

    /// The cell of `tile` in the goal.
    fn home(&self, tile: u8) -> u8 {
        self.homes[tile]
    }

    /// The moves that `tile` needs from `cell` on an otherwise empty board.
    fn distance_home(&self, tile: u8, cell: u8) -> u8 {
        let (here, home) = (self.row_and_column(cell), self.row_and_column(self.home(tile)));
        here.0.abs_diff(home.0) + here.1.abs_diff(home.1)
    }

    /// The tile that `step` moves.
    #[inline(always)]
    fn moved_tile(&self, step: Step<Self>) -> u8 {
        step.parent().tile_moved_by(&self.slides[step.parent().blank()][step.mv() as usize])
    }
}

fn check_size(rows: usize, columns: usize) -> Result<()> {
    if rows.min(columns) < 2 || rows.saturating_mul(columns) > MOST_CELLS {
        return Err(Error::Invalid(format!(
            "found the size {rows}x{columns}, expected sides of at least 2 and at most {MOST_CELLS} cells"
        )));
    }
    Ok(())
}

fn pack(tiles: &[u8], cells: usize) -> Result<Board> {
    if tiles.len() != cells {
        return Err(Error::Invalid(format!("found {} tiles, this board has {cells}", tiles.len())));
    }
    permutation::check(tiles, 0, "tile").map_err(|(_, cause)| Error::Invalid(cause))?;
    Ok(Board::pack(tiles))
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
        tiles.map(|(cell, tile)| Cost::from(self.distance_home(tile, cell))).sum()
    }

    #[inline(always)]
    fn is_redundant(&self, previous: Direction, next: Direction) -> bool {
        next == previous.opposite()
    }

    /// Each move swaps two cells and takes the blank one step, so the two parities always agree.
    fn is_unsolvable(&self, board: &Board) -> bool {
        let homes = self.placed(board).map(|(_, tile)| self.home(tile));
        let inversions =
            homes.array_combinations().filter(|[earlier, later]| earlier > later).count();
        inversions % 2 != usize::from(self.distance_home(0, board.blank())) % 2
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
        let mut tiles = self.tiles(&self.goal);
        loop {
            rng.shuffle(&mut tiles);
            let board = Board::pack(&tiles);
            if !self.is_unsolvable(&board) {
                return board;
            }
        }
    }
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.columns, self.goal) == (other.rows, other.columns, other.goal)
    }
}

impl Eq for Tiles {}

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goal = self.convention.as_ref().map_or(&self.goal as &dyn fmt::Debug, |name| name);
        write!(f, "Tiles({}x{}, {goal:?})", self.rows, self.columns)
    }
}
