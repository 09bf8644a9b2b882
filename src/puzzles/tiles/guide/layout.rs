//! What the guide reads from one tile and its cell.

use std::array::from_fn;

/// Rows down and columns right.
pub type Offset = (i8, i8);
/// By tile, then by cell.
pub type Placed<T> = Box<[[T; 64]; 64]>;

/// The number of terms of each kind, in the order of [`Layout::terms`].
const KINDS: [usize; 8] = [3, 2, 25, 4, 7, 7, 5, 63];
pub const TILE_TERMS: usize = first(KINDS.len());

const fn first(kind: usize) -> usize {
    if kind == 0 { 0 } else { first(kind - 1) + KINDS[kind - 1] }
}

/// A board's size and goal. The blank is tile 0.
pub struct Layout {
    pub rows: u8,
    pub columns: u8,
    /// The cell of each tile in the goal.
    pub homes: Vec<u8>,
}

impl Layout {
    pub fn cells(&self) -> u8 {
        self.rows * self.columns
    }

    /// The cell at this `offset` from another, if it is on the board.
    pub fn beside(&self, cell: u8, (down, right): Offset) -> Option<u8> {
        let row = (cell / self.columns).checked_add_signed(down)?;
        let column = (cell % self.columns).checked_add_signed(right)?;
        (row < self.rows && column < self.columns).then(|| row * self.columns + column)
    }

    /// From `cell` to the home of `tile`.
    pub fn way(&self, tile: u8, cell: u8) -> Offset {
        let (home, columns) = (self.homes[usize::from(tile)], self.columns);
        let from = |to: u8, from: u8| to.cast_signed() - from.cast_signed();
        (from(home / columns, cell / columns), from(home % columns, cell % columns))
    }

    /// The `value` of each tile on each cell.
    #[expect(clippy::unnecessary_box_returns, reason = "every caller keeps it boxed")]
    pub fn table<T: Default>(&self, value: impl Fn(u8, u8) -> T) -> Placed<T> {
        let exists = |tile: usize, cell: usize| tile.max(cell) < self.cells().into();
        let at = |tile, cell| exists(tile, cell).then(|| value(tile as u8, cell as u8));
        Box::new(from_fn(|tile| from_fn(|cell| at(tile, cell).unwrap_or_default())))
    }

    /// The terms of `tile` on `cell`: the number of each one's weight, and its value.
    pub fn terms(&self, tile: u8, cell: u8) -> Vec<(usize, f32)> {
        let here = self.remoteness(cell);
        if tile == 0 {
            return vec![(0, here), (1, here * here), (2, here * f32::from(self.cells()) / 16.0)];
        }
        let ((down, right), home) = (self.way(tile, cell), self.homes[usize::from(tile)]);
        let (rows, columns) = (usize::from(down.unsigned_abs()), usize::from(right.unsigned_abs()));
        let (steps, there) = (rows + columns, self.remoteness(home));
        // One long way is worse than two short ones.
        let square = (rows * rows + columns * columns) as f32 / 4.0;
        let walls = [
            from_wall(home / self.columns, self.rows, down, columns),
            from_wall(home % self.columns, self.columns, right, rows),
        ];
        let in_corner = walls.iter().all(|&(distance, _)| distance == 0);
        vec![
            // The way home: its length, and its shape.
            (first(1), steps as f32),
            (first(1) + 1, square),
            (first(2) + 5 * rows.max(columns).min(4) + rows.min(columns).min(4), 1.0),
            // The same, by how remote the home and the cell are.
            (first(3), there * steps as f32),
            (first(3) + 1, there * square),
            (first(3) + 2, here * steps as f32),
            (first(3) + 3, here * square),
            (first(4) + steps.min(6), there),
            (first(5) + steps.min(6), here),
            // Homes in corners and along walls leave less room to bring a tile in.
            (first(6) + steps.min(4), f32::from(in_corner)),
            (first(7) + 21 * walls[0].0 + walls[0].1, 1.0),
            (first(7) + 21 * walls[1].0 + walls[1].1, 1.0),
        ]
    }

    /// How far `cell` is from the blank's home, from -1 to 1. The farthest tiles are best brought home first.
    fn remoteness(&self, cell: u8) -> f32 {
        let steps = |cell: u8| {
            let (down, right) = self.way(0, cell);
            down.abs() + right.abs()
        };
        let farthest = (0..self.cells()).map(steps).max().unwrap_or(1);
        2.0 * f32::from(steps(cell)) / f32::from(farthest) - 1.0
    }
}

/// Along one axis of this `length`: how far a `home` is from the nearer wall, up to 2, and one of 21 classes of the
/// tile's way there, by its steps `along` the axis and `across` it.
fn from_wall(home: u8, length: u8, along: i8, across: usize) -> (usize, usize) {
    let (distance, towards) = (home, -along).min((length - 1 - home, along));
    (
        distance.min(2).into(),
        3 * usize::from((towards.clamp(-3, 3) + 3).unsigned_abs()) + across.min(2),
    )
}
