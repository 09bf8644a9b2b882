//! A group of pieces, and the moves that carry them.

use std::time::Duration;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_128;

use super::placement::{FACTORIALS, MOST_CELLS, MOST_PIECES, Placement};
use crate::pdb::cache::Identity;
use crate::{Error, Result};

pub(super) const NANOSECONDS_AN_ENTRY: u64 = 12;

/// A move that permutes whatever lies on some cells. It costs 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PieceMove {
    pub(super) targets: Vec<u8>,
    /// The cell on which it needs the blank.
    pub(super) blank: Option<u8>,
    /// Among additive groups, the one with a piece on this cell pays for the move.
    payer: u8,
}

/// All moves of a puzzle, from which any number of [`PieceGroup`]s get their tables.
#[derive(Clone, Debug)]
pub struct PieceRules {
    pub(super) cells: usize,
    /// Whether one piece, the blank, decides which moves are legal. Every table tracks it.
    pub(super) has_blank: bool,
    pub(super) moves: Vec<PieceMove>,
}

/// The pieces that one [`PieceTable`](super::PieceTable) tracks.
#[derive(Clone, Debug)]
pub struct PieceGroup<'a> {
    pub(super) rules: &'a PieceRules,
    pub(super) name: String,
    /// In each goal, the cell of each piece and that of the blank. There is at least one goal.
    pub(super) goals: Vec<(Vec<u8>, u8)>,
    /// Whether it pays only for its own share of the moves.
    pub(super) is_additive: bool,
}

impl PieceMove {
    /// The move that takes what lies on each cell `i` to the cell `targets[i]`. It is legal in every state.
    pub fn new(targets: impl IntoIterator<Item = u8>) -> Self {
        Self { targets: targets.into_iter().collect(), blank: None, payer: 0 }
    }

    /// The move that swaps what lies on `a` and `b`, out of so many `cells`.
    ///
    /// # Panics
    /// If `a` or `b` is not below `cells`.
    pub fn swap(cells: usize, a: u8, b: u8) -> Self {
        let mut mv = Self::new((0..=u8::MAX).take(cells));
        mv.targets.swap(a.into(), b.into());
        mv
    }

    /// The same move, but legal only while the blank is on `cell`.
    #[must_use]
    pub fn with_blank_on(self, cell: u8) -> Self {
        Self { blank: Some(cell), ..self }
    }

    /// Refuses a move that is no permutation of so many `cells`.
    pub(super) fn check(&self, cells: usize) -> Result<()> {
        let Self { targets, blank, .. } = self;
        if targets.len() != cells || !are_distinct_cells(targets, cells) {
            let cause = format!("the move {targets:?} is no permutation of {cells} cells");
            return Err(Error::Invalid(cause));
        }
        match blank.filter(|&cell| usize::from(cell) >= cells) {
            Some(cell) => Err(Error::Invalid(format!(
                "a move needs the blank on cell {cell}, but there are {cells} cells, numbered from 0"
            ))),
            None => Ok(()),
        }
    }

    /// A bit for each cell whose piece it moves.
    pub(super) fn moved_cells(&self) -> u32 {
        let moved = self.targets.iter().zip(0..).filter(|&(&target, cell)| target != cell);
        moved.map(|(_, cell)| 1 << cell).sum()
    }

    /// Where pieces that lie in order on the `occupied` cells end up.
    pub(super) fn carry(&self, mut occupied: u32) -> Placement {
        let (mut targets, mut pieces) = ([0; 8], 0);
        while occupied != 0 {
            targets[pieces] = self.targets[occupied.trailing_zeros() as usize];
            (occupied, pieces) = (occupied & (occupied - 1), pieces + 1);
        }
        Placement::new(pieces, |piece| targets[piece])
    }
}

impl PieceRules {
    /// These `moves`, on so many `cells`.
    ///
    /// For additive tables, each move is charged to the piece on one of the cells that it changes. That is never
    /// the cell on which it needs the blank, so a sliding tile pays for its own move.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there are 1 to 32 cells, and each move is a permutation of them.
    pub fn new(cells: usize, mut moves: Vec<PieceMove>) -> Result<Self> {
        if !(1..=MOST_CELLS).contains(&cells) {
            return Err(Error::Invalid(format!("found {cells} cells, expected 1 to {MOST_CELLS}")));
        }
        moves.iter().try_for_each(|mv| mv.check(cells))?;
        // Sums are highest if most moves are charged to one cell, such as the top of a stack of pancakes.
        let masks = moves.iter().map(PieceMove::moved_cells).collect_vec();
        let changes = |cell: u8| masks.iter().filter(|&&cells| cells >> cell & 1 == 1).count();
        let by_changes =
            (0..cells as u8).sorted_by_cached_key(|&cell| !changes(cell)).collect_vec();
        for (mv, mask) in moves.iter_mut().zip(masks) {
            let may_pay = |&cell: &u8| mask >> cell & 1 == 1 && Some(cell) != mv.blank;
            mv.payer = by_changes.iter().copied().find(may_pay).unwrap_or(0);
        }
        Ok(Self { cells, has_blank: moves.iter().any(|mv| mv.blank.is_some()), moves })
    }

    /// The cells that a blank could be on. Without a blank, the tables use a single dummy cell.
    pub(super) fn blank_cells(&self) -> usize {
        if self.has_blank { self.cells } else { 1 }
    }

    /// The ways to choose the cells of so many pieces.
    pub(super) fn occupancies(&self, pieces: usize) -> usize {
        (0..pieces).fold(1, |ways, piece| ways * (self.cells - piece) / (piece + 1))
    }

    /// The work of building a table of so many pieces, in entries. A move from a shape counts for three.
    pub(super) fn weight(&self, pieces: usize, is_additive: bool) -> u64 {
        let (free_cells, moves) = (self.cells - pieces, self.moves.len());
        // In an additive table the blank has about two regions, and a quarter of the moves leave a region.
        let (regions, edges) = match (self.has_blank, is_additive) {
            (false, _) => (1, moves),
            (true, true) => (2, moves / 4),
            (true, false) => (free_cells, moves * free_cells / self.cells),
        };
        let (sets, orders) = (self.occupancies(pieces) as u64, u64::from(FACTORIALS[pieces]));
        // Each way to reorder the pieces is worked out for every order.
        let reorderings = (sets * edges as u64).min((pieces * pieces) as u64);
        (sets * regions as u64 + 3 * reorderings) * orders + 3 * sets * edges as u64
    }
}

impl<'a> PieceGroup<'a> {
    /// The group with these `goals`. A goal lists the cell of each piece of the group, and then that of the blank if
    /// the rules have one. The `name` labels the table in the cache and in progress reports.
    ///
    /// Its table counts every move, unless you make it [additive](Self::additive).
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there is a goal, and each goal puts the same 1 to 8 pieces on different cells.
    pub fn new(rules: &'a PieceRules, name: impl Into<String>, goals: &[Vec<u8>]) -> Result<Self> {
        let len = goals.first().map_or(0, Vec::len);
        let pieces = len.saturating_sub(rules.has_blank.into());
        let is_valid = |goal: &Vec<u8>| goal.len() == len && are_distinct_cells(goal, rules.cells);
        if !(1..=MOST_PIECES).contains(&pieces) || !goals.iter().all(is_valid) {
            return Err(Error::Invalid(format!(
                "expected goals that each put 1 to {MOST_PIECES} pieces, and any blank, on different cells below {}",
                rules.cells
            )));
        }
        let split = |goal: &Vec<u8>| (goal[..pieces].to_vec(), *goal.get(pieces).unwrap_or(&0));
        let goals = goals.iter().map(split).collect();
        Ok(Self { rules, name: name.into(), goals, is_additive: false })
    }

    /// The same group, whose table counts only the moves that are charged to its pieces. The distances of additive
    /// groups with no piece in common may be added.
    #[must_use]
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    /// The identity of its table in the cache.
    pub fn identity(&self) -> Identity {
        Identity::new(self.name.clone(), xxh3_128(&self.description()))
    }

    /// The nominal time that its table takes to build.
    pub(super) fn price(&self) -> Duration {
        Duration::from_nanos(
            self.rules.weight(self.pieces(), self.is_additive) * NANOSECONDS_AN_ENTRY,
        )
    }

    pub(super) fn pieces(&self) -> usize {
        self.goals[0].0.len()
    }

    /// How many orders its pieces have.
    pub(super) fn orders(&self) -> usize {
        FACTORIALS[self.pieces()].into()
    }

    /// Whether `mv` costs it nothing while its pieces are on the `occupied` cells.
    pub(super) fn is_free(&self, mv: &PieceMove, occupied: u32) -> bool {
        self.is_additive && occupied >> mv.payer & 1 == 0
    }

    /// All that its table depends on, as bytes.
    pub(super) fn description(&self) -> Vec<u8> {
        let PieceRules { cells, has_blank, moves } = self.rules;
        let mut bytes = vec![*cells as u8, self.pieces() as u8];
        bytes.extend([*has_blank, self.is_additive].map(u8::from));
        bytes.extend((moves.len() as u64).to_le_bytes());
        for PieceMove { targets, blank, payer } in moves {
            bytes.extend(targets.iter().chain(&[blank.unwrap_or(u8::MAX), *payer]));
        }
        for (homes, blank) in &self.goals {
            bytes.extend(homes.iter().chain([blank]));
        }
        bytes
    }
}

fn are_distinct_cells(list: &[u8], cells: usize) -> bool {
    let mut is_taken = [false; 256];
    list.iter()
        .map(|&cell| usize::from(cell))
        .all(|cell| cell < cells && !std::mem::replace(&mut is_taken[cell], true))
}
