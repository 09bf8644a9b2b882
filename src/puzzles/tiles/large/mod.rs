//! Boards of up to 64 cells, and heavy tiles.
//!
//! A board here takes a byte a cell. For up to 25 cells and equal costs, [`Tiles`](super::Tiles) is faster.
//!
//! ```
//! use deepen::engine::Ida;
//! use deepen::puzzles::tiles::Goal;
//! use deepen::puzzles::tiles::large::{LargeTiles, LinearConflict};
//! use deepen::{Engine, Problem};
//!
//! let puzzle = LargeTiles::new(2, 3, Goal::BlankLast)?.heavy();
//! let (board, conflicts) = (puzzle.board(&[1, 2, 3, 0, 4, 5])?, LinearConflict::new(&puzzle));
//! let report = Ida::new().search(&Problem::new(&puzzle, board).with_heuristic(&conflicts))?;
//! assert_eq!(report.solution().unwrap().cost(), 4 + 5);
//! # Ok::<(), deepen::Error>(())
//! ```

mod conflict;
mod group;
mod manhattan;
mod tables;

use std::fmt;
use std::hash::{Hash, Hasher};

pub use conflict::LinearConflict;
pub use manhattan::Manhattan;
pub use tables::Tables;

use super::board::{Direction, LARGEST, PerCell};
use super::frame::{Exits, Frame};
use super::goal::Goal;
use crate::notation::{Layout, Misread, Notation, Options, Words};
use crate::puzzle::{Random, Reversible, Rng};
use crate::{Cost, Puzzle, Result};

/// What lies on the cells that a board lacks.
const NO_TILE: u8 = u8::MAX;

/// A sliding-tile puzzle of one size, goal and way to price moves. A move is the direction in which the blank goes.
#[derive(Clone)]
pub struct LargeTiles {
    frame: Frame,
    goal: Board,
    is_heavy: bool,
    exits: PerCell<Exits, LARGEST>,
    /// What each direction adds to the blank's cell.
    strides: [i8; 4],
}

/// A position of a [`LargeTiles`] puzzle, which makes and unpacks it.
#[derive(Clone, Copy)]
pub struct Board {
    tiles: PerCell<u8, LARGEST>,
    blank: u8,
}

impl LargeTiles {
    pub(crate) const MOST_CELLS: usize = LARGEST;

    /// The puzzle of this size, where each move costs 1.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) unless both sides are at least 2 and there are at most 64 cells.
    pub fn new(rows: usize, columns: usize, goal: Goal) -> Result<Self> {
        Frame::new(rows, columns, goal, LARGEST).map(Self::in_frame)
    }

    /// The puzzle of this size whose goal has these `tiles`, row by row, 0 for the blank.
    ///
    /// # Errors
    /// As for [`new`](Self::new) and [`board`](Self::board).
    pub fn with_goal(rows: usize, columns: usize, tiles: &[u8]) -> Result<Self> {
        Frame::with_goal(rows, columns, tiles, LARGEST).map(Self::in_frame)
    }

    pub(crate) fn in_frame(frame: Frame) -> Self {
        let exits = PerCell::from_fn(frame.cells(), frame.exits(0), |cell| frame.exits(cell));
        let strides =
            Direction::ALL.map(|way| way.offset().0 * frame.columns as i8 + way.offset().1);
        Self { goal: Board::pack(&frame.goal()), frame, is_heavy: false, exits, strides }
    }

    /// The same puzzle, where a move costs the number of its tile.
    #[must_use]
    pub fn heavy(self) -> Self {
        Self { is_heavy: true, ..self }
    }

    /// The board with these `tiles`, row by row, 0 for the blank.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) unless there is one of each tile.
    pub fn board(&self, tiles: &[u8]) -> Result<Board> {
        self.frame.check(tiles).map(|()| Board::pack(tiles))
    }

    /// The tiles of `board`, row by row, 0 for the blank.
    pub fn tiles<'b>(&self, board: &'b Board) -> &'b [u8] {
        &board.tiles.all()[..self.frame.cells()]
    }

    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    pub(crate) fn is_heavy(&self) -> bool {
        self.is_heavy
    }

    /// What it costs to move `tile`.
    #[inline(always)]
    fn weight(&self, tile: u8) -> u8 {
        if self.is_heavy { tile } else { tile.min(1) }
    }

    #[inline(always)]
    fn target(&self, board: &Board, direction: Direction) -> u8 {
        board.blank.wrapping_add_signed(self.strides[direction as usize])
    }

    /// The puzzle whose goal is `board`.
    fn towards(&self, board: &Board) -> Self {
        Self { frame: self.frame.towards(self.tiles(board)), goal: *board, ..self.clone() }
    }
}

impl Board {
    #[inline(always)]
    pub(super) fn blank(&self) -> u8 {
        self.blank
    }

    #[inline(always)]
    pub(super) fn tile_at(&self, cell: u8) -> u8 {
        self.tiles[cell]
    }

    fn pack(tiles: &[u8]) -> Self {
        let blank = tiles.iter().take_while(|&&tile| tile != 0).count() as u8;
        Self {
            tiles: PerCell::from_fn(tiles.len(), NO_TILE, |cell| tiles[usize::from(cell)]),
            blank,
        }
    }
}

impl Puzzle for LargeTiles {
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
        self.exits[board.blank][previous.map_or(4, |previous| previous as usize)].iter()
    }

    #[inline(always)]
    fn apply(&self, board: &Board, direction: Direction) -> Board {
        // Whole vectors are written, as reading one soon after a single byte of it stalls the processor.
        let (blank, mut tiles) = (self.target(board, direction), *board.tiles.all());
        let tile = board.tiles[blank];
        for on_cell in &mut tiles {
            *on_cell ^= if *on_cell == 0 || *on_cell == tile { tile } else { 0 };
        }
        Board { tiles: PerCell::of(tiles), blank }
    }

    #[inline(always)]
    fn is_goal(&self, board: &Board) -> bool {
        *board == self.goal
    }

    /// Manhattan distance. [`Manhattan`] gives the same numbers much faster.
    fn heuristic(&self, board: &Board) -> Cost {
        let each = |(&tile, cell)| {
            Cost::from(self.weight(tile)) * Cost::from(self.frame.distance_home(tile, cell))
        };
        self.tiles(board).iter().zip(0..).map(each).sum()
    }

    #[inline(always)]
    fn cost(&self, board: &Board, direction: Direction) -> Cost {
        self.weight(board.tiles[self.target(board, direction)]).into()
    }

    #[inline(always)]
    fn is_redundant(&self, previous: Direction, next: Direction) -> bool {
        next.undoes(previous)
    }

    fn cost_period(&self) -> Cost {
        if self.is_heavy { 1 } else { 2 }
    }

    fn is_unsolvable(&self, board: &Board) -> bool {
        self.frame.is_unsolvable(self.tiles(board).iter().copied())
    }

    fn cache_key(&self) -> Option<String> {
        Some(format!("{self:?}"))
    }
}

impl Reversible for LargeTiles {
    fn goals(&self) -> impl IntoIterator<Item = Board> {
        [self.goal]
    }

    #[inline(always)]
    fn predecessors(&self, board: &Board) -> impl IntoIterator<Item = (Board, Direction)> {
        self.moves(board).into_iter().map(|away| (self.apply(board, away), away.opposite()))
    }
}

impl Random for LargeTiles {
    fn random_state(&self, rng: &mut Rng) -> Board {
        Board::pack(&self.frame.shuffled(rng))
    }
}

impl Notation for LargeTiles {
    fn layout(&self, options: &Options) -> Layout {
        self.frame.layout(options, LARGEST)
    }

    fn read(&self, words: &Words) -> Result<(Self, Board), Misread> {
        let (frame, tiles) = self.frame.read(words, LARGEST)?;
        let resized = |frame| Self { is_heavy: self.is_heavy, ..Self::in_frame(frame) };
        Ok((frame.map_or_else(|| self.clone(), resized), Board::pack(&tiles)))
    }

    fn write(&self, board: &Board) -> String {
        self.frame.write(self.tiles(board))
    }

    fn write_move(&self, direction: Direction) -> String {
        direction.name().to_owned()
    }

    fn draw(&self, board: &Board) -> String {
        self.frame.draw(self.tiles(board))
    }

    fn unsolvable_hint(&self, board: &Board) -> Option<String> {
        self.frame.unsolvable_hint(self.tiles(board))
    }
}

impl PartialEq for LargeTiles {
    fn eq(&self, other: &Self) -> bool {
        self.frame == other.frame && self.is_heavy == other.is_heavy
    }
}

impl Eq for LargeTiles {}

impl fmt::Debug for LargeTiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LargeTiles({:?}{})", self.frame, if self.is_heavy { ", heavy" } else { "" })
    }
}

impl PartialEq for Board {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.blank == other.blank && self.tiles == other.tiles
    }
}

impl Eq for Board {}

impl Hash for Board {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for word in bytemuck::must_cast::<_, [u128; 4]>(*self.tiles.all()) {
            word.hash(hasher);
        }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.tiles.all().iter().take_while(|&&tile| tile != NO_TILE))
            .finish()
    }
}
