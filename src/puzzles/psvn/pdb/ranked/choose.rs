//! Which pieces share a table, and whether the tables add up.

use std::cmp::Reverse;

use itertools::Itertools;

use super::pieces::{NO_PIECE, Pieces};
use crate::Result;
use crate::pdb::pieces::{DEAD_END, MOST_PIECES, PieceMove, PieceTable, Placement};
use crate::puzzle::Rng;
use crate::puzzles::psvn::MAX_PATTERNS;
use crate::puzzles::psvn::pattern::{Pattern, Patterns};
use crate::setup::Setup;

/// Groups of pieces, as [`Patterns`] are of values.
#[derive(Default)]
pub(super) struct Groups {
    pub added: Vec<Vec<u8>>,
    pub alone: Vec<Vec<u8>>,
}

/// The most tables of which only the greatest estimate counts.
const MOST_ALONE: usize = 3;

impl Pieces {
    /// The groups of the `patterns` that a file states, if each is some pieces wherever they are.
    pub(super) fn stated_groups(&self, patterns: &Patterns) -> Option<Groups> {
        let group = |Pattern(marks): &Pattern| {
            let row =
                self.variables.iter().map(|&at| &marks[usize::from(at)]).all_equal_value().ok()?;
            let pieces = row.iter().positions(|&marked| marked).map(|value| self.of_value[value]);
            let pieces = pieces
                .filter(|&piece| usize::from(piece) != self.count || piece == NO_PIECE)
                .collect_vec();
            ((1..=MOST_PIECES).contains(&pieces.len()) && !pieces.contains(&NO_PIECE))
                .then_some(pieces)
        };
        let groups = |patterns: &[Pattern]| patterns.iter().map(group).collect::<Option<Vec<_>>>();
        let groups = Groups { added: groups(&patterns.added)?, alone: groups(&patterns.alone)? };
        groups.added.iter().flatten().all_unique().then_some(groups)
    }

    /// The most pieces whose table has at most `entries`.
    pub(super) fn largest_group(&self, entries: u64, is_additive: bool) -> usize {
        let fits = |&pieces: &usize| self.rules.weight(pieces, is_additive) <= entries;
        (2..=MOST_PIECES.min(self.count)).take_while(fits).last().unwrap_or(1)
    }

    /// The pieces of one table that tells all states apart, if that takes at most `entries`. Where each
    /// cell has its piece, the last one's place follows from the others'.
    pub(super) fn exact_group(&self, entries: u64) -> Option<Vec<u8>> {
        let needed = (self.count - usize::from(self.has_whole_goals)).max(1);
        (self.largest_group(entries, false) >= needed).then(|| (0..needed as u8).collect())
    }

    /// Groups whose tables have at most `entries` each.
    pub(super) fn groups(&self, entries: u64, is_additive: bool) -> Groups {
        let (size, closeness) = (self.largest_group(entries, is_additive), self.closeness());
        let count = self.count.div_ceil(size);
        if !is_additive {
            let alone = self.grow(&vec![size; count.min(MOST_ALONE)], &closeness);
            return Groups { added: Vec::new(), alone };
        }
        // The smallest group may come at any turn. Pieces that are close get in each other's way most.
        let with_smallest_at = |turn: usize| {
            let sizes = (0..count)
                .map(|at| if at == turn { self.count - (count - 1) * size } else { size });
            self.grow(&sizes.take(MAX_PATTERNS).collect_vec(), &closeness)
        };
        let kept_together = |groups: &Vec<Vec<u8>>| -> u64 {
            groups
                .iter()
                .flat_map(|group| group.iter().map(|&piece| tie(&closeness, piece, group)))
                .sum()
        };
        let added = (0..count).map(with_smallest_at).max_by_key(kept_together).unwrap_or_default();
        Groups { added, alone: Vec::new() }
    }

    /// Groups of these `sizes`. Each begins with the piece that is least close to those left, and takes
    /// those that are closest to it. Once none is left, pieces are used again.
    fn grow(&self, sizes: &[usize], closeness: &[Vec<u64>]) -> Vec<Vec<u8>> {
        let mut left = (0..self.count as u8).collect_vec();
        // One of the pieces around the blank's home must move last, which only a table of them all knows.
        let blank_home = self.goals[0].get(self.count).copied();
        let last_moves =
            self.rules.moves.iter().filter(|mv| mv.blank.is_some() && mv.blank == blank_home);
        let around = last_moves.fold(0, |cells, mv| cells | mv.moved_cells());
        let is_around = |piece: u8| around >> self.goals[0][usize::from(piece)] & 1 == 1;
        let group = |&size: &usize| {
            let mut group = Vec::new();
            for _ in 0..size {
                let unused = (0..self.count as u8).filter(|piece| !group.contains(piece));
                let merit = |&piece: &u8| {
                    let ties =
                        (Reverse(tie(closeness, piece, &group)), tie(closeness, piece, &left));
                    (!left.contains(&piece), !is_around(piece), ties)
                };
                group.extend(unused.min_by_key(merit));
                left.retain(|piece| !group.contains(piece));
            }
            group.into_iter().sorted_unstable().collect()
        };
        sizes.iter().map(group).collect()
    }

    /// For each pair of pieces, how much the moves tie their homes together.
    fn closeness(&self) -> Vec<Vec<u64>> {
        let mut closeness = vec![vec![0; self.count]; self.count];
        for moved in self.rules.moves.iter().map(PieceMove::moved_cells) {
            let pieces =
                self.goals[0][..self.count].iter().positions(|home| moved >> home & 1 == 1);
            for [a, b] in pieces.array_combinations() {
                closeness[a][b] += (1 << 20) / u64::from(moved.count_ones().pow(2));
                closeness[b][a] = closeness[a][b];
            }
        }
        closeness
    }

    /// Whether tables of `entries` that add up give random states higher estimates than those that do not.
    pub(super) fn is_better_added(&self, entries: u64, setup: &Setup) -> Result<bool> {
        const SAMPLES: usize = 500;
        let total = |is_additive: bool| -> Result<u32> {
            let Groups { added, alone } = self.groups(entries, is_additive);
            let (mut estimates, name) = ([0; SAMPLES], "a trial of patterns");
            for pieces in added.iter().chain(&alone) {
                let table = PieceTable::build_apart(&self.group(pieces, is_additive), name, setup)?;
                let (mut rng, mut cells) = (Rng::new(0), (0..self.rules.cells as u8).collect_vec());
                for estimate in &mut estimates {
                    rng.shuffle(&mut cells);
                    let placement =
                        Placement::new(pieces.len(), |at| cells[usize::from(pieces[at])]);
                    let blank = if self.rules.has_blank { cells[self.count] } else { 0 };
                    let distance =
                        Some(table.distance(placement, blank)).filter(|&it| it < DEAD_END);
                    let distance = u32::from(distance.unwrap_or(0));
                    *estimate =
                        if is_additive { *estimate + distance } else { distance.max(*estimate) };
                }
            }
            Ok(estimates.iter().sum())
        };
        Ok(total(true)? > total(false)?)
    }
}

/// How close `piece` is to the `others` together.
fn tie(closeness: &[Vec<u64>], piece: u8, others: &[u8]) -> u64 {
    others.iter().map(|&other| closeness[usize::from(piece)][usize::from(other)]).sum()
}
