//! A score that tells a beam which boards are nearer the goal.
//!
//! It is a sum of weights: for [where each tile lies](layout), for [each two or three cells close together](windows),
//! which tell whether tiles are in each other's way, and for an admissible estimate. `tools/fit-guide` fits the
//! weights. It includes this module, which therefore must use nothing else of the crate.

pub(super) mod layout;
pub(super) mod windows;

use layout::{Layout, Placed, TILE_TERMS};
use windows::Windows;

/// The place of the estimate's weight. Those of the tiles' terms come before it, and those of the windows after.
pub(super) const ESTIMATE: usize = TILE_TERMS;
/// Keeps every score above zero.
const BASE: i32 = 1 << 20;

/// The weights that were fitted, in hundredths of a logit.
pub(super) fn weights() -> Vec<f32> {
    include_str!("weights.txt").split_whitespace().flat_map(str::parse).collect()
}

#[derive(Clone)]
pub(super) struct Guide {
    cells: u8,
    /// A tile's weight on a cell, minus the blank's weight there.
    tiles: Placed<i32>,
    windows: Windows<i16>,
    per_estimate: f32,
}

impl Guide {
    pub(super) fn new(layout: &Layout, weights: &[f32]) -> Self {
        let weigh = |tile: u8, cell: u8| -> f32 {
            layout.terms(tile, cell).iter().map(|&(term, value)| weights[term] * value).sum()
        };
        let gain = |[with, without]: [usize; 2]| {
            (weights[ESTIMATE + 1 + with] - weights[ESTIMATE + 1 + without]) as i16
        };
        Self {
            cells: layout.cells(),
            tiles: layout.table(|tile, cell| (weigh(tile, cell) - weigh(0, cell)) as i32),
            windows: Windows::new(layout, gain),
            per_estimate: weights[ESTIMATE],
        }
    }

    /// The score of a board: the sum of the gains as its tiles are laid on an empty board.
    pub(super) fn score(&self, tile_at: impl Fn(u8) -> u8) -> i32 {
        let laid = |last: u8| self.gain(last, |cell| if cell <= last { tile_at(cell) } else { 0 });
        BASE + (0..self.cells).filter(|&cell| tile_at(cell) != 0).map(laid).sum::<i32>()
    }

    /// How much higher the score is for the tile on this `cell` than if it were lifted off.
    #[inline(always)]
    pub(super) fn gain(&self, cell: u8, tile_at: impl Fn(u8) -> u8) -> i32 {
        let mut gain = self.tiles[usize::from(tile_at(cell) % 64)][usize::from(cell % 64)];
        self.windows.visit(cell, tile_at, |weight| gain += i32::from(weight));
        gain
    }

    /// The value by which a beam ranks a board with this `score` and `estimate`.
    #[inline(always)]
    pub(super) fn rank(&self, score: i32, estimate: u64) -> f32 {
        score as f32 + self.per_estimate * estimate as f32
    }
}
