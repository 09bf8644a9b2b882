//! Ranked tables, for rule files whose rules only carry distinct pieces about.

mod choose;
mod pieces;
mod sums;

use std::time::Duration;

use itertools::Itertools;

use self::choose::Groups;
pub(super) use self::pieces::Pieces;
pub(super) use self::sums::Sums;
use self::sums::{Sum, View};
use crate::Result;
use crate::heuristic::cache::{self, Buffer, Identity};
use crate::pdb::pieces::PieceTable;
use crate::puzzles::psvn::file::RuleFile;
use crate::setup::Setup;

/// A ranked entry is built so many times faster than a hashed one, and a table may have as many more.
const ENTRIES_FOR_ONE: u64 = 150;
/// Trials are at least this many times smaller than the tables wanted.
const TRIAL_RATIO: u64 = 32;
/// With so many look-ups, a further table that does not add up is not worth its building.
const ENOUGH_LOOKUPS: usize = 4;

/// The ranked tables that take about as long as hashed ones of `entries`, if `file` allows for any.
pub(super) fn build(file: &RuleFile, entries: usize, setup: &Setup) -> Result<Option<Sums>> {
    let Some(pieces) = Pieces::of(file) else { return Ok(None) };
    // An entry takes a byte or two while it is built, and half the memory is left to search.
    let limit =
        (entries as u64).saturating_mul(ENTRIES_FOR_ONE).min(setup.memory().limit() as u64 / 8);
    let mut views = View::all(file, &pieces);
    let Groups { added, alone } = if file.states_patterns() {
        let Some(groups) = pieces.stated_groups(&file.patterns) else { return Ok(None) };
        let fits = |groups: &[Vec<u8>], is_additive| {
            groups.iter().all(|it| it.len() <= pieces.largest_group(limit, is_additive))
        };
        if !(fits(&groups.added, true) && fits(&groups.alone, false)) {
            return Ok(None);
        }
        groups
    } else if let Some(all) = pieces.exact_group(limit) {
        views.truncate(1);
        Groups { added: Vec::new(), alone: vec![all] }
    } else {
        let mut groups = pieces.groups(limit, is_additive(file, &pieces, limit, setup)?);
        let mut seen = foldhash::HashSet::default();
        groups.alone.retain(|group| {
            let is_needed = seen.len() < ENOUGH_LOOKUPS && !seen.contains(&views[0].seen(group));
            seen.extend(views.iter().filter(|_| is_needed).map(|view| view.seen(group)));
            is_needed
        });
        groups
    };
    let named = |group: &[u8], is_additive| {
        let domain = &file.domains[usize::from(pieces.variables[0])];
        let names = group.iter().map(|&piece| domain.name(pieces.values[usize::from(piece)]));
        let name = format!("pieces {} on {} cells", names.format(" "), pieces.rules.cells);
        (pieces.group(group, is_additive), name)
    };
    let groups =
        added.iter().map(|it| named(it, true)).chain(alone.iter().map(|it| named(it, false)));
    let groups = groups.collect_vec();
    let price = groups.iter().map(|(group, _)| PieceTable::price(group)).sum();
    let tables = PieceTable::build_all(&groups, &setup.caching_if_expensive(price))?;
    let mut all = added.iter().chain(&alone).map(Vec::as_slice).zip(tables);
    let sum: Sum = all.by_ref().take(added.len()).collect();
    let sums =
        [sum].into_iter().chain(all.map(|it| vec![it])).filter(|sum| !sum.is_empty()).collect_vec();
    Ok(Some(Sums::new(pieces, &sums, &views, !alone.is_empty())))
}

/// Whether tables of `limit` entries are better added up. A trial says, and the cache remembers.
fn is_additive(file: &RuleFile, pieces: &Pieces, limit: u64, setup: &Setup) -> Result<bool> {
    let size = pieces.largest_group(limit, true);
    let price = PieceTable::price(&pieces.group(&(0..size as u8).collect_vec(), true));
    let identity =
        Identity::new(format!("rule file, whether groups of {size} add up"), file.fingerprint);
    let setup = setup.caching_if_expensive(price);
    let [choice] = cache::fetch(&identity, Duration::ZERO, &setup, || {
        // There is no trial unless a table can follow.
        setup.could_afford(price)?;
        let is_additive = pieces
            .is_better_added(pieces.rules.weight(size, true) / TRIAL_RATIO, &setup.prepaid())?;
        Ok([Buffer::of_numbers([is_additive.into()], setup.memory())?])
    })?;
    Ok(choice.numbers().eq([1]))
}
