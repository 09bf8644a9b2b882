//! Tile boards as text.

use itertools::Itertools;

use super::cells::{Direction, LARGEST};
use super::frame::Frame;
use super::goal::Goal;
use super::goal_text::OPTION;
use super::packing::Packing;
use super::rules::SlidingTiles;
use crate::notation::{Layout, Misread, Notation, Options, Words};
use crate::puzzle::permutation;

impl<B: Packing> Notation for SlidingTiles<B> {
    fn layout(&self, options: &Options) -> Layout {
        self.frame.layout(options, B::MOST_CELLS)
    }

    fn read(&self, words: &Words) -> Result<(Self, B), Misread> {
        let (frame, tiles) = self.frame.read(words, B::MOST_CELLS)?;
        let resized = |frame| Self { is_heavy: self.is_heavy, ..Self::in_frame(frame) };
        Ok((frame.map_or_else(|| self.clone(), resized), B::pack(&tiles)))
    }

    fn write(&self, board: &B) -> String {
        self.frame.write(&self.unpack(board))
    }

    fn write_move(&self, direction: Direction) -> String {
        direction.name().to_owned()
    }

    fn draw(&self, board: &B) -> String {
        self.frame.draw(&self.unpack(board))
    }

    fn unsolvable_hint(&self, board: &B) -> Option<String> {
        self.frame.unsolvable_hint(&self.unpack(board))
    }
}

/// For boards of at most `most` cells.
impl Frame {
    /// Unless the options or the puzzle fix the size, the number of tiles tells which square it is.
    pub(super) fn layout(&self, options: &Options, most: usize) -> Layout {
        let is_open = options.size().is_none() && self.convention.is_some();
        let (counts, most) = if is_open && self.rows == self.columns {
            (squares(most).chain([self.cells()]).collect(), most)
        } else {
            (vec![self.cells()], self.cells())
        };
        let boards = Layout::values(counts).nouns("tile", "board").rectangles();
        boards
            .numbers(0..=most as u64 - 1)
            .with_blank()
            .permutation()
            .numbered()
            .option_line(self.goal_line(options))
    }

    /// Reads the tiles. Also returns their frame, if it differs from this one.
    pub(super) fn read(
        &self,
        words: &Words,
        most: usize,
    ) -> Result<(Option<Self>, Vec<u8>), Misread> {
        let (cells, side) = (words.len(), words.len().isqrt());
        let frame = match words.sides() {
            Some((rows, columns)) => {
                Some(Self { writes_size: true, ..self.resized(rows, columns, most)? })
            }
            None if cells == self.cells() => None,
            None if cells == side * side => Some(self.resized(side, side, most)?),
            None => {
                let expected = squares(most).join(", ");
                return Err(Misread::new(format!(
                    "found {cells} tiles, expected one of {expected}"
                )));
            }
        };
        let stated =
            words.option(OPTION).map(|goal| self.with_stated_goal(frame.as_ref(), goal, most));
        Ok((stated.transpose()?.flatten().or(frame), tiles_of(words)?))
    }

    pub(super) fn write(&self, tiles: &[u8]) -> String {
        if !self.writes_size {
            return tiles.iter().join(" ");
        }
        let rows = tiles.chunks(self.columns).map(|row| row.iter().join(" ")).join("\n");
        format!("{} {}\n{rows}", self.rows, self.columns)
    }

    pub(super) fn draw(&self, tiles: &[u8]) -> String {
        let width = (self.cells() - 1).to_string().len();
        let cell = |&tile: &u8| match tile {
            0 => format!("{:>width$}", "."),
            _ => format!("{tile:>width$}"),
        };
        tiles.chunks(self.columns).map(|row| row.iter().map(cell).join(" ")).join("\n")
    }

    pub(super) fn unsolvable_hint(&self, tiles: &[u8]) -> Option<String> {
        let reaches = |goal| {
            Self::new(self.rows, self.columns, goal, LARGEST)
                .is_ok_and(|it| !it.is_unsolvable(tiles.iter().copied()))
        };
        // People mix up blank-first and blank-last. A board that happens to reach another goal is no evidence.
        let mut usual = Goal::NAMED.into_iter().filter(|&(_, goal)| goal != Goal::Snail);
        usual.clone().find(|&(_, goal)| Some(goal) == self.convention)?;
        let (name, _) = usual.find(|&(_, goal)| reaches(goal))?;
        Some(format!("this board can reach the other goal: try --goal {name}"))
    }

    /// The tiles of the one board in `text`, whatever their number.
    pub(super) fn parse_tiles(text: &str) -> crate::Result<Vec<u8>> {
        let line = Layout::line().numbers(0..=LARGEST as u64).with_blank();
        crate::notation::parse_with(line.nouns("tile", "board"), text, tiles_of)
    }

    /// The frame with the same kind of goal, for a board of another size.
    fn resized(&self, rows: usize, columns: usize, most: usize) -> Result<Self, Misread> {
        match self.convention {
            _ if (rows, columns) == (self.rows, self.columns) => Ok(self.clone()),
            Some(goal) if self.rows == self.columns || rows == columns => {
                Self::new(rows, columns, goal, most).map_err(|why| Misread::new(why.to_string()))
            }
            _ => Err(Misread::new(format!(
                "found a board of {rows}x{columns}, expected {}x{}",
                self.rows, self.columns
            ))),
        }
    }
}

fn squares(most: usize) -> impl Iterator<Item = usize> {
    (3..=most.isqrt()).map(|side| side * side)
}

/// Where no tile is 0, the blank is written as the number of cells.
fn tiles_of(words: &Words) -> Result<Vec<u8>, Misread> {
    let mut tiles: Vec<u8> = words.numbers().try_collect()?;
    let cells = tiles.len() as u8;
    if !tiles.contains(&0) {
        tiles.iter_mut().filter(|tile| **tile == cells).for_each(|tile| *tile = 0);
    }
    permutation::check(&tiles, 0, "tile").map_err(|(word, cause)| Misread::at(word, cause))?;
    Ok(tiles)
}
