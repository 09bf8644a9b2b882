//! A group of pieces, and the moves that carry them.

use super::placement::{FACTORIALS, Placement};

/// Moves that permute what lies on some cells, whatever it is. Each costs 1.
#[derive(Clone, Debug)]
pub(crate) struct PieceRules {
    pub cells: usize,
    /// Whether one piece, the blank, decides which moves are legal. Every table keeps track of it.
    pub has_blank: bool,
    pub moves: Vec<PieceMove>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PieceMove {
    /// Where the piece on each cell goes.
    pub targets: Vec<u8>,
    /// The cell on which it needs the blank.
    pub blank: Option<u8>,
    /// Where groups add up, the move is paid for by the one with a piece on this cell.
    pub payer: u8,
}

/// The pieces that one table knows.
#[derive(Clone, Debug)]
pub(crate) struct PieceGroup<'a> {
    pub rules: &'a PieceRules,
    /// In each goal, the cell of each piece and that of the blank. There is at least one.
    pub goals: Vec<(Vec<u8>, u8)>,
    /// Whether it pays only for its own share of the moves.
    pub is_additive: bool,
}

impl PieceMove {
    /// The cells whose pieces it moves.
    pub(crate) fn moved_cells(&self) -> u32 {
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
    /// The cells that a blank could be on. Without a blank, one stands for all.
    pub(super) fn blank_cells(&self) -> usize {
        if self.has_blank { self.cells } else { 1 }
    }

    /// The ways to choose the cells of so many pieces.
    pub(super) fn occupancies(&self, pieces: usize) -> usize {
        (0..pieces).fold(1, |ways, piece| ways * (self.cells - piece) / (piece + 1))
    }

    /// The work of building a table of so many pieces, in entries. A move from a shape counts for three.
    pub(crate) fn weight(&self, pieces: usize, is_additive: bool) -> u64 {
        let (free_cells, moves) = (self.cells - pieces, self.moves.len());
        // Adding up leaves about two regions, and a quarter of the moves lead out of them.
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

impl PieceGroup<'_> {
    pub(crate) fn pieces(&self) -> usize {
        self.goals[0].0.len()
    }

    /// How many orders its pieces have.
    pub(super) fn orders(&self) -> usize {
        FACTORIALS[self.pieces()].into()
    }

    /// Whether `mv` costs it nothing while its pieces are on the `occupied` cells.
    pub(crate) fn is_free(&self, mv: &PieceMove, occupied: u32) -> bool {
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
