//! The conflicts within one row or column.

use std::hint::select_unpredictable;

use super::cells::{LARGEST, PerCell};
use super::frame::Frame;

/// All the rows, or all the columns.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    all: Vec<Line>,
    line_of_cell: PerCell<u8, LARGEST>,
    /// The line of each tile in the goal.
    line_of_tile: PerCell<u8, LARGEST>,
}

#[derive(Clone, Debug)]
struct Line {
    cells: Vec<u8>,
    /// For each tile, its place in this line as a bit, or 0 if its home is elsewhere.
    places: PerCell<u32, LARGEST>,
}

/// The longest rising run among the places so far, by patience sorting.
#[derive(Clone, Copy)]
struct LongestRun {
    /// A 0 for the top of each pile.
    tops: u32,
    length: u32,
}

impl LongestRun {
    const NONE: Self = Self { tops: u32::MAX, length: 0 };

    /// After one more `place`, which is a new bit or none. Adding it carries up to the pile that it goes on, or out
    /// of the word if it begins one.
    #[inline(always)]
    fn with(self, place: u32) -> Self {
        let (sum, is_longer) = self.tops.overflowing_add(place);
        Self { tops: sum | (self.tops ^ place), length: self.length + u32::from(is_longer) }
    }
}

impl Lines {
    /// The rows and the columns.
    pub(super) fn both(frame: &Frame) -> [Self; 2] {
        [
            Self::new(frame, |(row, column)| (row, column)),
            Self::new(frame, |(row, column)| (column, row)),
        ]
    }

    fn new(frame: &Frame, line_and_place: fn((u8, u8)) -> (u8, u8)) -> Self {
        let (cells, locate) = (frame.cells(), |cell| line_and_place(frame.row_and_column(cell)));
        let home = |tile| if tile == 0 { (u8::MAX, 0) } else { locate(frame.home(tile)) };
        let line = |line| Line {
            cells: (0..cells as u8).filter(|&cell| locate(cell).0 == line).collect(),
            places: PerCell::from_fn(cells, 0, |tile| {
                u32::from(home(tile).0 == line) << home(tile).1
            }),
        };
        Self {
            all: (0..=locate(cells as u8 - 1).0).map(line).collect(),
            line_of_cell: PerCell::from_fn(cells, 0, |cell| locate(cell).0),
            line_of_tile: PerCell::from_fn(cells, u8::MAX, |tile| home(tile).0),
        }
    }

    pub(super) fn numbers(&self) -> std::ops::Range<u8> {
        0..self.all.len() as u8
    }

    /// The line of `tile` in the goal, and whether each of two `cells` is in it. A move between those changes the
    /// conflicts of no other line.
    #[inline(always)]
    pub(super) fn crossing(&self, tile: u8, cells: [u8; 2]) -> (u8, [bool; 2]) {
        let line = self.line_of_tile[tile];
        (line, cells.map(|cell| self.line_of_cell[cell] == line))
    }

    /// The extra moves in `line`: two for each of its tiles outside a longest run in goal order.
    #[inline(always)]
    pub(super) fn detours(&self, line: u8, tile_at: impl Fn(u8) -> u8) -> u32 {
        let Line { cells, places } = &self.all[usize::from(line)];
        let (mut run, mut tiles) = (LongestRun::NONE, 0);
        for place in cells.iter().map(|&cell| places[tile_at(cell)]) {
            (run, tiles) = (run.with(place), tiles + u32::from(place != 0));
        }
        2 * (tiles - run.length)
    }

    /// The change in the extra moves of `line` when `tile` slides into or out of it, onto the `blank` of this
    /// board. Also whether the line has conflicts after that.
    #[inline(always)]
    pub(super) fn change(
        &self,
        line: u8,
        [tile, blank]: [u8; 2],
        tile_at: impl Fn(u8) -> u8,
    ) -> (i32, bool) {
        let Line { cells, places } = &self.all[usize::from(line)];
        let (own, mut with, mut without) = (places[tile], LongestRun::NONE, LongestRun::NONE);
        let mut all = 0;
        for &cell in cells {
            let place = select_unpredictable(cell == blank, own, places[tile_at(cell)]);
            (with, without, all) = (with.with(place), without.with(place & !own), all | place);
        }
        let (detour, enters) =
            (2 * i32::from(with.length == without.length), self.line_of_cell[blank] == line);
        // Without conflicts, each tile tops a pile.
        select_unpredictable(
            enters,
            (detour, !with.tops != all),
            (-detour, !without.tops != all & !own),
        )
    }

    /// What the extra moves in `line` cost if each move costs its tile's number. The tiles that stay are then the heaviest run.
    pub(super) fn heavy_detours(&self, line: u8, tile_at: impl Fn(u8) -> u8) -> u32 {
        let Line { cells, places } = &self.all[usize::from(line)];
        // The heaviest run that ends with the tile of each place.
        let (mut runs, mut total, mut heaviest) = ([0; LARGEST / 2], 0, 0);
        for tile in cells.iter().map(|&cell| tile_at(cell)).filter(|&tile| places[tile] != 0) {
            let place = places[tile].ilog2() as usize;
            runs[place] = u32::from(tile) + runs[..place].iter().max().unwrap_or(&0);
            (total, heaviest) = (total + u32::from(tile), heaviest.max(runs[place]));
        }
        2 * (total - heaviest)
    }
}
