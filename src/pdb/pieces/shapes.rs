//! The shapes of a group, and the moves between them.
//!
//! A shape is the set of occupied cells, and the blank's region: the cells that it reaches by moves
//! that cost the group nothing and leave its pieces alone.

use std::ops::Range;
use std::time::Duration;

use itertools::Itertools;

use super::group::{PieceGroup, PieceMove};
use super::placement::{MOST_CELLS, Placement};
use crate::Reason;
use crate::limits::{Account, push};
use crate::pdb::Combinations;
use crate::pdb::buffer::BufferMut;
use crate::setup::Setup;

/// A shape's number leaves a byte of its word free.
pub(super) const SHAPE_BITS: u32 = 24;
const PRICE_OF_AN_EDGE: Duration = Duration::from_nanos(40);

/// A move from a shape.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub target: u32,
    /// The order that it leaves the pieces in, if they began in order 0.
    pub reordering: u16,
    pub is_free: bool,
}

pub(super) struct Shapes<'a> {
    /// For each set of occupied cells and each cell of the blank, the shape's number in four bytes.
    pub directory: BufferMut,
    group: &'a PieceGroup<'a>,
    occupancies: &'a Combinations,
    /// For each shape, its occupied cells and its region.
    cells: Vec<(u32, u32)>,
    edges: Vec<Edge>,
    /// For each shape, where its edges end.
    ends: Vec<usize>,
    /// For each cell of the blank, the legal moves, each with the cells that it moves.
    moves: Vec<Vec<(&'a PieceMove, u32)>>,
    account: Account<'a>,
}

impl<'a> Shapes<'a> {
    pub(super) fn new(
        group: &'a PieceGroup,
        occupancies: &'a Combinations,
        setup: &'a Setup,
    ) -> Result<Self, Reason> {
        let rules = group.rules;
        let legal = |blank: usize| {
            let moves = rules.moves.iter().filter(|mv| mv.blank.is_none_or(|at| at == blank as u8));
            moves.map(|mv| (mv, mv.moved_cells())).collect()
        };
        let bytes = occupancies.count() * rules.blank_cells() * size_of::<u32>();
        let mut shapes = Self {
            directory: BufferMut::zeroed(bytes, setup.memory())?,
            group,
            occupancies,
            cells: Vec::new(),
            edges: Vec::new(),
            ends: Vec::new(),
            moves: (0..rules.blank_cells()).map(legal).collect(),
            account: setup.account(),
        };
        for rank in 0..occupancies.count() {
            shapes.add_regions(rank)?;
        }
        let mut edges = Vec::new();
        for shape in 0..shapes.len() {
            shapes.add_edges(shape, &mut edges)?;
            if shape % 1024 == 1023 {
                setup.count(PRICE_OF_AN_EDGE * 1024 * edges.len() as u32)?;
            }
        }
        Ok(shapes)
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn shape_of(&self, placement: Placement, blank: u8) -> u32 {
        let rank = self.occupancies.rank(placement.occupied.into());
        u32::from_le_bytes(self.directory.as_chunks().0[self.places(rank).start + blank as usize])
    }

    pub(super) fn edges_from(&self, shape: usize) -> &[Edge] {
        &self.edges[shape.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[shape]]
    }

    pub(super) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Whether the distances within each shape are all even or all odd.
    pub(super) fn have_parity(&self, goals: impl Iterator<Item = u32>) -> bool {
        let mut is_odd = vec![None; self.len()];
        let mut pending = goals.map(|goal| (goal as usize, false)).collect_vec();
        while let Some((shape, odd)) = pending.pop() {
            match is_odd[shape].replace(odd) {
                Some(known) if known != odd => return false,
                Some(_) => {}
                None => {
                    let next = |edge: &Edge| (edge.target as usize, odd == edge.is_free);
                    let edges = self.edges_from(shape).iter().map(next);
                    pending.extend(edges.filter(|&(next, odd)| is_odd[next] != Some(odd)));
                }
            }
        }
        // A shape that no goal leads to may still lead to one, by paths of either parity.
        is_odd.iter().all(Option::is_some)
    }

    /// The places in the directory of the occupancy with this rank.
    fn places(&self, rank: usize) -> Range<usize> {
        rank * self.moves.len()..(rank + 1) * self.moves.len()
    }

    /// Where the blank goes. Without a blank, that is always the dummy cell.
    fn blank_after(&self, mv: &PieceMove, blank: usize) -> u8 {
        if self.group.rules.has_blank { mv.targets[blank] } else { 0 }
    }

    fn add_regions(&mut self, rank: usize) -> Result<(), Reason> {
        let occupied = self.occupancies.unrank(rank) as u32;
        let all = u32::MAX >> (MOST_CELLS - self.moves.len());
        let mut unlabelled = if self.group.rules.has_blank { all & !occupied } else { 1 };
        while unlabelled != 0 {
            if self.len() >> SHAPE_BITS != 0 {
                return Err(Reason::Memory);
            }
            let (before, mut pending) = (unlabelled, 1_u32 << unlabelled.trailing_zeros());
            while pending != 0 {
                let blank = pending.trailing_zeros() as usize;
                let (place, shape) = (self.places(rank).start + blank, self.len() as u32);
                self.directory.as_chunks_mut().0[place] = shape.to_le_bytes();
                for &(mv, moved) in &self.moves[blank] {
                    let is_idle = (moved & occupied == 0) & self.group.is_free(mv, occupied);
                    pending |= u32::from(is_idle) << self.blank_after(mv, blank);
                }
                unlabelled ^= 1 << blank;
                pending &= unlabelled;
            }
            push(&mut self.cells, (occupied, before ^ unlabelled), &mut self.account)?;
        }
        Ok(())
    }

    fn add_edges(&mut self, shape: usize, found: &mut Vec<Edge>) -> Result<(), Reason> {
        let (occupied, mut region) = self.cells[shape];
        found.clear();
        while region != 0 {
            let blank = region.trailing_zeros() as usize;
            region &= region - 1;
            for &(mv, moved) in &self.moves[blank] {
                let (blank, is_free) =
                    (self.blank_after(mv, blank), self.group.is_free(mv, occupied));
                let stays = moved & occupied == 0 && self.cells[shape].1 >> blank & 1 == 1;
                if !stays {
                    let after = mv.carry(occupied);
                    let target = self.shape_of(after, blank);
                    found.push(Edge { target, reordering: after.order, is_free });
                }
            }
        }
        // Those that keep the order are the quickest to follow, and leave less for the others.
        found.sort_unstable_by_key(|edge| (edge.reordering, edge.target, edge.is_free));
        found.dedup();
        found.iter().try_for_each(|&edge| push(&mut self.edges, edge, &mut self.account))?;
        push(&mut self.ends, self.edges.len(), &mut self.account)
    }
}
