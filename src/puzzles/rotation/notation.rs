//! Boards and answers in the format of the online judges.

use itertools::Itertools;

use super::board::{CELLS, CENTRE};
use super::{Board, Pull, Rotation};
use crate::Cost;
use crate::notation::{Layout, Misread, Notation, Options, Words};

/// Each `#` stands for the next cell.
const PICTURE: &str =
    "    #   #\n    #   #\n# # # # # # #\n    #   #\n# # # # # # #\n    #   #\n    #   #";

impl Notation for Rotation {
    fn layout(&self, _: &Options) -> Layout {
        let boards = Layout::values([CELLS]).numbers(1..=3).nouns("symbol", "board");
        boards.several_per_line().closed_by_zero().with_gaps()
    }

    #[inline]
    fn read(&self, words: &Words) -> Result<(Self, Board), Misread> {
        let board = Board::new(words.to_array()?).map_err(|why| Misread::new(why.to_string()))?;
        Ok((Self::of(board), board))
    }

    fn write(&self, board: &Board) -> String {
        board.symbols().iter().join(" ")
    }

    fn draw(&self, board: &Board) -> String {
        let symbols = board.symbols().map(|symbol| symbol.to_string());
        PICTURE.split('#').interleave(symbols.iter().map(String::as_str)).collect()
    }

    fn write_solution(&self, start: &Board, moves: &[Pull], _: Cost, out: &mut String) {
        if moves.is_empty() {
            out.push_str("No moves needed");
        }
        let mut board = *start;
        for &pull in moves {
            out.push(pull.letter());
            board = board.pull(pull);
        }
        out.push_str(
            ["\n1\n", "\n2\n", "\n3\n"][usize::from(board.symbol_at(CENTRE.trailing_zeros()) - 1)],
        );
    }
}
