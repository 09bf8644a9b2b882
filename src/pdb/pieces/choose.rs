//! Which pieces share a table, and whether the tables add up.

use std::cmp::Reverse;
use std::time::Duration;

use itertools::Itertools;

use super::group::PieceMove;
use super::model::Pieces;
use super::placement::{MOST_PIECES, Placement};
use super::symmetry::View;
use super::table::PieceTable;
use crate::pdb::cache::{self, Buffer, Identity};
use crate::puzzle::Rng;
use crate::setup::Setup;
use crate::{Error, Result};

/// The most groups of a database, and the most look-ups that it makes for one state.
pub(super) const MOST_LOOKUPS: usize = 16;
/// The most tables that are chosen to stand alone.
const MOST_ALONE: usize = 3;
/// With so many look-ups, a further table that stands alone is not worth building.
const ENOUGH_LOOKUPS: usize = 4;
/// The tables of a trial are at least this many times smaller than those that are wanted.
const TRIAL_RATIO: u64 = 32;

/// The groups of pieces that get a table each. A piece is given by its value.
///
/// There can be 1 to 16 groups, of 1 to 8 pieces each. Do not list the blank: every table tracks it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Groups {
    /// Groups whose distances are added. No piece may be in two of them.
    pub added: Vec<Vec<u8>>,
    /// Groups whose tables count every move. Each gives an estimate of its own.
    pub alone: Vec<Vec<u8>>,
}

impl Pieces {
    /// Whether `groups` are valid for this puzzle, and each table is within the size that
    /// [`PieceDatabase::build`](super::PieceDatabase::build) would allow for these `entries` and this `setup`.
    pub fn fits(&self, groups: &Groups, entries: u64, setup: &Setup) -> bool {
        let fit = |groups: &[Vec<u8>], is_additive| {
            let most = self.largest_group(within_memory(entries, setup), is_additive);
            groups.iter().all(|group| group.len() <= most)
        };
        self.numbered(groups).is_ok() && fit(&groups.added, true) && fit(&groups.alone, false)
    }

    /// The same `groups` with each value replaced by the number of its piece, as all other methods here have them.
    pub(super) fn numbered(&self, Groups { added, alone }: &Groups) -> Result<Groups> {
        let piece = |value: u8| self.of_value[usize::from(value)];
        let all = added.iter().chain(alone);
        let repeated = alone.iter().flat_map(|group| group.iter().duplicates());
        let cause = if !(1..=MOST_LOOKUPS).contains(&all.clone().count()) {
            format!("found {} groups, expected 1 to {MOST_LOOKUPS}", all.count())
        } else if let Some(group) = all.clone().find(|it| !(1..=MOST_PIECES).contains(&it.len())) {
            format!("found a group of {} pieces, expected 1 to {MOST_PIECES}", group.len())
        } else if let Some(value) = all.flatten().find(|&&it| usize::from(piece(it)) >= self.count)
        {
            format!("found {value} in a group, but it is the blank or no piece")
        } else if let Some(value) = added.iter().flatten().duplicates().chain(repeated).next() {
            format!("found the piece {value} twice in one group, or in two groups that are added")
        } else {
            let numbered = |groups: &[Vec<u8>]| {
                groups.iter().map(|group| group.iter().copied().map(piece).collect()).collect()
            };
            return Ok(Groups { added: numbered(added), alone: numbered(alone) });
        };
        Err(Error::Invalid(cause))
    }

    /// The best groups whose tables have at most `entries` each, and the views in which to look them up.
    pub(super) fn choose(&self, entries: u64, setup: &Setup) -> Result<(Groups, Vec<View>)> {
        let entries = within_memory(entries, setup);
        if let Some(all) = self.exact_group(entries) {
            return Ok((
                Groups { added: Vec::new(), alone: vec![all] },
                vec![View::identity(self)],
            ));
        }
        let mut groups = self.groups(entries, self.should_add(entries, setup)?);
        let (views, mut seen) = (View::all(self), foldhash::HashSet::default());
        groups.alone.retain(|group| {
            let is_needed = seen.len() < ENOUGH_LOOKUPS && !seen.contains(&views[0].seen(group));
            seen.extend(views.iter().filter(|_| is_needed).map(|view| view.seen(group)));
            is_needed
        });
        Ok((groups, views))
    }

    /// Whether tables of `entries` should be additive. A trial with smaller tables decides, and its result is cached.
    fn should_add(&self, entries: u64, setup: &Setup) -> Result<bool> {
        let (size, (source, fingerprint)) = (self.largest_group(entries, true), self.source());
        let price = self.group(&(0..size as u8).collect_vec(), true).price();
        let identity =
            Identity::new(format!("{source}, whether groups of {size} add up"), fingerprint);
        let setup = setup.caching_if_expensive(price);
        let [choice] = cache::fetch(&identity, Duration::ZERO, &setup, || {
            // A trial is of no use unless a real table can be afforded after it.
            setup.could_afford(price)?;
            let entries = self.rules.weight(size, true) / TRIAL_RATIO;
            let should_add = self.is_better_added(entries, &setup.prepaid())?;
            Ok([Buffer::of_numbers([should_add.into()], setup.memory())?])
        })?;
        Ok(choice.numbers().eq([1]))
    }

    /// The most pieces whose table has at most `entries`.
    fn largest_group(&self, entries: u64, is_additive: bool) -> usize {
        let fits = |&pieces: &usize| self.rules.weight(pieces, is_additive) <= entries;
        (2..=MOST_PIECES.min(self.count)).take_while(fits).last().unwrap_or(1)
    }

    /// The pieces of one table that tells all states apart, if that takes at most `entries`. Where each
    /// cell has its piece, the last one's place follows from the others'.
    fn exact_group(&self, entries: u64) -> Option<Vec<u8>> {
        let needed = (self.count - usize::from(self.has_whole_goals())).max(1);
        (self.largest_group(entries, false) >= needed).then(|| (0..needed as u8).collect())
    }

    /// Groups whose tables have at most `entries` each.
    fn groups(&self, entries: u64, is_additive: bool) -> Groups {
        let (size, closeness) = (self.largest_group(entries, is_additive), self.closeness());
        let count = self.count.div_ceil(size);
        if !is_additive {
            let alone = self.grow(&vec![size; count.min(MOST_ALONE)], &closeness);
            return Groups { added: Vec::new(), alone };
        }
        // Try the smallest group at each turn, and keep close pieces together: they get in each other's way most.
        let with_smallest_at = |turn: usize| {
            let sizes = (0..count)
                .map(|at| if at == turn { self.count - (count - 1) * size } else { size });
            self.grow(&sizes.take(MOST_LOOKUPS).collect_vec(), &closeness)
        };
        let kept_together = |groups: &Vec<Vec<u8>>| -> u64 {
            groups
                .iter()
                .flat_map(|group| group.iter().map(|&piece| closeness_to(&closeness, piece, group)))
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
                    let distance = (
                        Reverse(closeness_to(closeness, piece, &group)),
                        closeness_to(closeness, piece, &left),
                    );
                    (!left.contains(&piece), !is_around(piece), distance)
                };
                group.extend(unused.min_by_key(merit));
                left.retain(|piece| !group.contains(piece));
            }
            group.into_iter().sorted_unstable().collect()
        };
        sizes.iter().map(group).collect()
    }

    /// For each pair of pieces, how often one move changes the homes of both. Moves of few cells count for more.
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
    fn is_better_added(&self, entries: u64, setup: &Setup) -> Result<bool> {
        const SAMPLES: usize = 500;
        let total = |is_additive: bool| -> Result<u32> {
            let Groups { added, alone } = self.groups(entries, is_additive);
            let mut estimates = [0; SAMPLES];
            for pieces in added.iter().chain(&alone) {
                let table = PieceTable::build_trial(&self.group(pieces, is_additive), setup)?;
                let (mut rng, mut cells) = (Rng::new(0), (0..self.rules.cells as u8).collect_vec());
                for estimate in &mut estimates {
                    rng.shuffle(&mut cells);
                    let placement =
                        Placement::new(pieces.len(), |at| cells[usize::from(pieces[at])]);
                    let blank = if self.rules.has_blank { cells[self.count] } else { 0 };
                    let distance = Some(table.distance(placement, blank))
                        .filter(|&it| it < PieceTable::DEAD_END);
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

/// Limits the `entries` of a table so that half the memory is left for the search. An entry takes a byte or two
/// while it is built.
fn within_memory(entries: u64, setup: &Setup) -> u64 {
    entries.min(setup.memory().limit() as u64 / 8)
}

/// How close `piece` is to the `others` together.
fn closeness_to(closeness: &[Vec<u64>], piece: u8, others: &[u8]) -> u64 {
    others.iter().map(|&other| closeness[usize::from(piece)][usize::from(other)]).sum()
}
