//! A numbering of the solvable boards, by which `explore` counts them without storing them.
//!
//! A board is its blank's cell and the order of its tiles, named so that the goal's is ascending.
//! The order's digit at each place is the number of larger tiles before it, and has the weight
//! `place!`. A move along a row leaves the order as it is, and one across rows changes a few digits.
//! The lowest digit follows from the others by parity, and is left out.

use super::Tiles;
use crate::Cost;
use crate::heuristic::Abstraction;
use crate::puzzle::permutation::FACTORIALS;

pub(super) struct Boards {
    /// The board is turned so that its rows are short, which makes those digits fewest.
    width: usize,
    cells: usize,
    blank_home: usize,
    /// The orders for each cell of the blank.
    orders: usize,
}

/// The blank's cell, and half the rank of the order.
type Board = (usize, usize);

impl Boards {
    /// `None` if they are too many to number.
    pub(super) fn new(puzzle: &Tiles) -> Option<Self> {
        let (cells, width) = (puzzle.frame.cells(), puzzle.frame.rows.min(puzzle.frame.columns));
        let boards = usize::try_from(*FACTORIALS.get(cells)?).ok()? / 2;
        let (row, column) = puzzle.frame.row_and_column(puzzle.frame.home(0));
        let (row, column) =
            if width == puzzle.frame.columns { (row, column) } else { (column, row) };
        let blank_home = usize::from(row) * width + usize::from(column);
        Some(Self { width, cells, blank_home, orders: boards / cells })
    }

    /// The full rank of the order, whose parity is that of the tiles passed on the way from the goal.
    fn with_lowest_digit(&self, (blank, half): Board) -> usize {
        let rows_away = (blank / self.width).abs_diff(self.blank_home / self.width);
        let (mut parity, mut rest) = (rows_away * (self.width - 1), half);
        for radix in 3..self.cells {
            (parity, rest) = (parity + rest % radix, rest / radix);
        }
        2 * half + parity % 2
    }

    /// Half the rank after the tile at the first of `WIDTH` places from `first` on moves to the last,
    /// or the other way.
    #[inline(always)]
    fn shifted<const WIDTH: usize>(&self, board: Board, first: usize, is_forward: bool) -> usize {
        let rank = if first < 2 { self.with_lowest_digit(board) } else { 2 * board.1 };
        let weights: [usize; WIDTH] = std::array::from_fn(|at| FACTORIALS[first + at] as usize);
        let (mut digits, mut rest) = ([0; WIDTH], rank / weights[0]);
        for (at, digit) in digits.iter_mut().enumerate() {
            (*digit, rest) = (rest % (first + at + 1), rest / (first + at + 1));
        }
        let value =
            |digits: [usize; WIDTH]| (0..WIDTH).map(|at| digits[at] * weights[at]).sum::<usize>();
        let others = rank - value(digits);
        for step in 0..WIDTH - 1 {
            let at = if is_forward { step } else { WIDTH - 2 - step };
            // The earlier of two neighbours is the larger if fewer larger ones come before it.
            let is_larger = usize::from(digits[at] < digits[at + 1]);
            (digits[at], digits[at + 1]) = (digits[at + 1] - is_larger, digits[at] + 1 - is_larger);
        }
        (others + value(digits)) >> 1
    }

    #[inline(always)]
    fn neighbours<const WIDTH: usize>(&self, board: Board, mut visit: impl FnMut(Board, Cost)) {
        let (blank, half) = board;
        if blank % WIDTH > 0 {
            visit((blank - 1, half), 1);
        }
        if blank % WIDTH < WIDTH - 1 {
            visit((blank + 1, half), 1);
        }
        if let Some(above) = blank.checked_sub(WIDTH) {
            visit((above, self.shifted::<WIDTH>(board, above, true)), 1);
        }
        if blank + WIDTH < self.cells {
            visit((blank + WIDTH, self.shifted::<WIDTH>(board, blank, false)), 1);
        }
    }
}

impl Abstraction for Boards {
    type Pattern = Board;

    fn key(&self) -> String {
        format!(
            "boards of {} cells in rows of {}, blank {}",
            self.cells, self.width, self.blank_home
        )
    }

    fn size(&self) -> usize {
        self.cells * self.orders
    }

    #[inline(always)]
    fn rank(&self, &(blank, half): &Board) -> usize {
        blank * self.orders + half
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> Board {
        (rank / self.orders, rank % self.orders)
    }

    fn goals(&self) -> impl IntoIterator<Item = Board> {
        [(self.blank_home, 0)]
    }

    #[inline(always)]
    fn predecessors(&self, &board: &Board, visit: impl FnMut(Board, Cost)) {
        match self.width {
            2 => self.neighbours::<2>(board, visit),
            3 => self.neighbours::<3>(board, visit),
            _ => self.neighbours::<4>(board, visit),
        }
    }

    fn is_undirected(&self) -> bool {
        true
    }
}
