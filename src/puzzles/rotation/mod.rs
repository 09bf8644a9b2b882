//! The Rotation Game (UVa 1343, POJ 2286, HDOJ 1667).
//!
//! A #-shaped board has 24 cells that hold 1, 2 or 3. Each move rotates one line of seven. The goal
//! is eight equal symbols in the centre.
//!
//! ```
//! use deepen::engine::Ida;
//! use deepen::puzzles::rotation::{Board, Pull, Rotation};
//! use deepen::{Engine, Problem};
//!
//! let board = Board::new([1, 1, 1, 1, 3, 2, 3, 2, 3, 1, 3, 2, 2, 3, 1, 2, 2, 2, 3, 1, 2, 1, 3, 3])?;
//! let report = Ida::new().search(&Problem::new(&Rotation::of(board), board))?;
//! assert_eq!(report.solution().unwrap().moves(), [Pull::A, Pull::C]);
//! # Ok::<(), deepen::Error>(())
//! ```

mod board;
pub(crate) mod entry;
mod notation;
mod table;

use itertools::Itertools;

pub use board::{Board, Pull};
use board::{CELLS, CENTRE, LINES};
pub use table::Placements;

use crate::puzzle::MoveList;
use crate::puzzle::{Composable, Random, Reversible, Rng};
use crate::{Cost, Puzzle};

/// The game, played with a given number of each symbol.
///
/// Moves and the goal are the same for any numbers. They decide which boards are drawn at random,
/// which goals are listed and which tables are built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rotation {
    copies: [u8; 3],
}

impl Rotation {
    /// The game as the online judges pose it, with eight of each symbol.
    pub fn new() -> Self {
        Self { copies: [8; 3] }
    }

    /// The game with the symbols of `board`.
    #[inline]
    pub fn of(board: Board) -> Self {
        Self { copies: board.places().map(|places| places.count_ones() as u8) }
    }

    /// The symbols, numbered from 0, that have enough copies to fill the centre. There is always at least one.
    fn contenders(self) -> impl Iterator<Item = usize> + Clone {
        (0..3).filter(move |&symbol| self.copies[symbol] >= 8)
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::new()
    }
}

impl Puzzle for Rotation {
    type State = Board;
    type Move = Pull;

    #[inline(always)]
    fn moves(&self, _: &Board) -> impl IntoIterator<Item = Pull> {
        Pull::ALL
    }

    #[inline(always)]
    fn apply(&self, board: &Board, pull: Pull) -> Board {
        board.pull(pull)
    }

    #[inline(always)]
    fn is_goal(&self, board: &Board) -> bool {
        board.centre_shortfall() == 0
    }

    /// A pull brings only one new cell into the centre.
    #[inline(always)]
    fn heuristic(&self, board: &Board) -> Cost {
        board.centre_shortfall().into()
    }

    #[inline(always)]
    fn is_redundant(&self, previous: Pull, next: Pull) -> bool {
        is_redundant(previous, next)
    }

    #[inline(always)]
    fn moves_after(&self, _: &Board, previous: Option<Pull>) -> impl IntoIterator<Item = Pull> {
        PULLS_AFTER[previous.map_or(8, |previous| previous as usize)].iter()
    }
}

/// An optimal solution never undoes the pull that it just made. Pulls of parallel lines commute, so they are tried
/// only in alphabetical order.
const fn is_redundant(previous: Pull, next: Pull) -> bool {
    let commute = previous.cells() & next.cells() == 0;
    next as u8 == previous.inverse() as u8 || commute && (next as u8) < previous as u8
}

/// The pulls to try after each pull, and at the start.
static PULLS_AFTER: [MoveList<Pull, 8>; 9] = {
    let mut lists = [MoveList::empty(Pull::A); 9];
    let mut pair = 0;
    while pair < 9 * 8 {
        let (previous, next) = (pair / 8, Pull::ALL[pair % 8]);
        if previous == 8 || !is_redundant(Pull::ALL[previous], next) {
            lists[previous].push(next);
        }
        pair += 1;
    }
    lists
};

impl Reversible for Rotation {
    fn goals(&self) -> impl IntoIterator<Item = Board> {
        let game = *self;
        game.contenders().flat_map(move |winner| {
            let mut outside = game.copies.map(usize::from);
            outside[winner] -= 8;
            let rim = || (0..CELLS).filter(|cell| CENTRE >> cell & 1 == 0);
            rim().combinations(outside[0]).flat_map(move |ones| {
                let free = rim().filter(|cell| !ones.contains(cell)).collect_vec();
                free.into_iter().combinations(outside[1]).map(move |twos| {
                    let mut symbols = [winner as u8 + 1; CELLS];
                    for cell in rim() {
                        symbols[cell] =
                            3 - 2 * u8::from(ones.contains(&cell)) - u8::from(twos.contains(&cell));
                    }
                    Board::from_valid(symbols)
                })
            })
        })
    }

    #[inline(always)]
    fn predecessors(&self, board: &Board) -> impl IntoIterator<Item = (Board, Pull)> {
        Pull::ALL.map(|pull| (board.pull(pull.inverse()), pull))
    }
}

impl Random for Rotation {
    fn random_state(&self, rng: &mut Rng) -> Board {
        let [ones, twos, _] = self.copies;
        let mut symbols = std::array::from_fn(|cell| {
            1 + u8::from(cell as u8 >= ones) + u8::from(cell as u8 >= ones + twos)
        });
        rng.shuffle(&mut symbols);
        Board::from_valid(symbols)
    }
}

/// Every pull is always legal, so a sequence is just where each cell's symbol came from.
impl Composable for Rotation {
    type Sequence = [u8; 24];
    type Effect = [u8; 24];

    fn alphabet(&self) -> Vec<Pull> {
        Pull::ALL.to_vec()
    }

    #[inline(always)]
    fn letter(&self, pull: Pull) -> usize {
        pull as usize
    }

    fn empty_sequence(&self) -> [u8; 24] {
        std::array::from_fn(|cell| cell as u8)
    }

    fn extend(&self, origins: &[u8; 24], pull: Pull) -> Option<([u8; 24], Cost)> {
        let mut pulled = *origins;
        for (&to, &from) in LINES[pull as usize].iter().circular_tuple_windows() {
            pulled[to as usize] = origins[from as usize];
        }
        Some((pulled, 1))
    }

    fn effect(&self, origins: &[u8; 24]) -> [u8; 24] {
        *origins
    }

    fn can_replace(&self, _: &[u8; 24], _: &[u8; 24]) -> bool {
        true
    }

    /// The pulls are the same for every mix of symbols.
    fn moves_key(&self) -> Option<String> {
        Some(String::new())
    }
}
