//! What the guide reads from two or three cells close together: a window.
//!
//! Windows that are the same but for turning or mirroring share a weight.

use std::array::from_fn;
use std::hint::select_unpredictable;

use indexmap::IndexSet;
use itertools::iproduct;

use super::layout::{Layout, Offset, Placed};

/// The cells that make a pair with a tile's own.
#[rustfmt::skip]
const AROUND: [Offset; 12] = [
    (-1, 0), (0, 1), (1, 0), (0, -1),
    (-1, 1), (1, 1), (1, -1), (-1, -1),
    (-2, 0), (0, 2), (2, 0), (0, -2),
];
/// The pairs of those cells that make a triple with the tile's own: twelve L shapes, then six straight lines.
#[rustfmt::skip]
const TRIPLES: [[usize; 2]; 18] = [
    [0, 1], [1, 2], [2, 3], [3, 0],
    [0, 4], [1, 5], [2, 6], [3, 7],
    [1, 4], [2, 5], [3, 6], [0, 7],
    [0, 8], [1, 9], [2, 10], [3, 11], [0, 2], [1, 3],
];
/// A tile's offset from its home is clamped to so many steps on each axis: in a pair, and in a triple.
const SIGHT: [i8; 2] = [2, 1];
/// Marks a neighbour that is off the board.
const WALL: u8 = 64;
/// The wall's place in [`contents`], for pairs and for triples.
const WALL_NUMBERS: [u8; 2] = [26, 10];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Content {
    /// With its way home.
    Tile(Offset),
    Blank,
    Wall,
}

type Window = [Option<(Offset, Content)>; 3];

/// An entry for each window that a tile can be in.
#[derive(Clone)]
pub struct Windows<T> {
    /// By cell: those [`AROUND`] it.
    around: Box<[[u8; 12]; 64]>,
    /// The number of a cell's content, for pairs and for triples.
    contents: Placed<[u8; 2]>,
    /// By the tile's own content, then by the window's place, then by the other contents.
    pairs: Vec<[[T; 32]; 12]>,
    triples: Vec<[[T; 128]; 18]>,
}

impl<T: Copy + Default> Windows<T> {
    /// Makes each `entry` from the numbers of two weights: of the window with the tile, and without it.
    pub fn new(layout: &Layout, mut entry: impl FnMut([usize; 2]) -> T) -> Self {
        let mut numbers = IndexSet::<Window, foldhash::fast::FixedState>::default();
        let mut entry = |own: Content, second: (Offset, Content), third| {
            let window = |own| least_image([Some(((0, 0), own)), Some(second), third]);
            entry([own, Content::Blank].map(|own| numbers.insert_full(window(own)).0))
        };
        let [far, near] = SIGHT.map(contents);
        let mut pairs = vec![[[T::default(); 32]; 12]; far.len() - 2];
        for (own, place, other) in iproduct!(0..pairs.len(), 0..12, 0..far.len()) {
            pairs[own][place][other] = entry(far[own], (AROUND[place], far[other]), None);
        }
        let mut triples = vec![[[T::default(); 128]; 18]; near.len() - 2];
        for (own, place, a, b) in iproduct!(0..triples.len(), 0..18, 0..11, 0..11) {
            let [first, second] = TRIPLES[place].map(|place| AROUND[place]);
            triples[own][place][11 * a + b] =
                entry(near[own], (first, near[a]), Some((second, near[b])));
        }
        let around = |cell| AROUND.map(|offset| layout.beside(cell, offset).unwrap_or(WALL));
        let content = |tile, cell| {
            SIGHT.map(|sight| {
                let (side, (down, right)) = (2 * sight + 1, layout.way(tile, cell));
                let seen = |steps: i8| steps.clamp(-sight, sight) + sight;
                if tile == 0 { side * side } else { side * seen(down) + seen(right) }.unsigned_abs()
            })
        };
        let around = Box::new(from_fn(|cell| around(cell as u8)));
        Self { around, contents: layout.table(content), pairs, triples }
    }

    /// Visits the entry of each window that has the tile on `cell`.
    #[inline(always)]
    pub fn visit(&self, cell: u8, tile_at: impl Fn(u8) -> u8, mut visit: impl FnMut(T)) {
        let content = |cell: u8| self.contents[usize::from(tile_at(cell) % 64)][usize::from(cell)];
        let [far, near] = content(cell % 64).map(usize::from);
        let (pairs, triples, mut others) = (&self.pairs[far], &self.triples[near], [0; 12]);
        for (place, &other) in self.around[usize::from(cell % 64)].iter().enumerate() {
            let [far, near] =
                select_unpredictable(other == WALL, WALL_NUMBERS, content(other % 64));
            visit(pairs[place][usize::from(far % 32)]);
            others[place] = usize::from(near);
        }
        for (entries, [a, b]) in triples.iter().zip(TRIPLES) {
            visit(entries[(11 * others[a] + others[b]) % 128]);
        }
    }
}

/// All that can be told apart with this `sight`: the tiles, then the blank and the wall.
fn contents(sight: i8) -> Vec<Content> {
    let tiles = iproduct!(-sight..=sight, -sight..=sight).map(Content::Tile);
    tiles.chain([Content::Blank, Content::Wall]).collect()
}

/// The canonical form of a `window` under rotation, reflection and translation.
fn least_image(window: Window) -> Window {
    let image = |(down, right, is_transposed): (i8, i8, bool)| {
        let turn = |(rows, columns): Offset| {
            if is_transposed {
                (columns * down, rows * right)
            } else {
                (rows * down, columns * right)
            }
        };
        let mut image = window.map(|cell| {
            cell.map(|(offset, content)| match content {
                Content::Tile(way) => (turn(offset), Content::Tile(turn(way))),
                _ => (turn(offset), content),
            })
        });
        image.sort_unstable();
        let (top, left) = image[2].map_or((0, 0), |(offset, _)| offset);
        image.map(|cell| cell.map(|((row, column), content)| ((row - top, column - left), content)))
    };
    iproduct!([1, -1], [1, -1], [false, true]).map(image).min().unwrap_or(window)
}
