//! Proof that no two patterns have one key.
//!
//! Search finds patterns by their keys, so it cannot notice two that share one. This file counts all
//! arrangements of the pieces, among which each reachable pattern occurs once. Usually there are exactly as many
//! arrangements as keys, which is the proof. Otherwise it counts the arrangements whose key was found.

use itertools::Itertools;

use super::colouring::Colouring;
use super::hashing::{Hashing, background};
use super::rules::{Orbit, Rules};
use crate::Reason;
use crate::heuristic::product::Coordinate;
use crate::limits::Cancel;

/// Whether each key of the `coordinate` stands for only one arrangement of `pattern`.
pub(super) fn have_distinct_keys(
    rules: &Rules,
    pattern: &Colouring,
    hashing: Hashing,
    coordinate: &Coordinate,
    cancel: &Cancel,
) -> Result<bool, Reason> {
    let orbits = rules.orbits.iter().filter(|orbit| !pattern.is_blank_on(orbit));
    let mut spare = Vec::new();
    let orbits =
        orbits.map(|orbit| slots(rules, pattern, hashing, orbit, &mut spare)).collect_vec();
    let mut count = |slots: &[Slot], is_counted: &dyn Fn(u64) -> bool| {
        Walk { spare: &mut spare, is_counted, cancel }.count(slots, 0, 0)
    };
    let mut all = 1_usize;
    for slots in &orbits {
        all = all.saturating_mul(count(slots, &|_| true)?);
    }
    if all > coordinate.patterns() {
        all = count(&orbits.into_iter().flatten().collect_vec(), &|key| coordinate.contains(key))?;
    }
    debug_assert!(all >= coordinate.patterns(), "moves reach a pattern that counting rules out");
    Ok(all <= coordinate.patterns())
}

struct Slot {
    choices: Vec<Choice>,
    /// In the last slot of an orbit: the twists of the orbit add up to the second number, modulo the first.
    twist_sum: Option<(usize, usize)>,
}

/// A colour that a slot may show.
struct Choice {
    /// The place of its kind of piece among those that are spare.
    kind: usize,
    twist: usize,
    number: u64,
}

/// The slots of `orbit`. It adds the number of its pieces of each kind to those that are `spare`.
fn slots(
    rules: &Rules,
    pattern: &Colouring,
    hashing: Hashing,
    orbit: &Orbit,
    spare: &mut Vec<usize>,
) -> Vec<Slot> {
    let firsts = orbit.slots.iter().map(|&slot| rules.points.of(slot).start).collect_vec();
    let kinds = firsts.iter().map(|&first| pattern.kind(rules, first));
    let (counts, kinds): (Vec<_>, Vec<_>) = kinds.sorted_unstable().dedup_with_count().unzip();
    // The colours of a kind are the points from the kind on, so the difference is a twist.
    let twist = |point| pattern.of(point) - pattern.kind(rules, point);
    let period = |&first: &usize| {
        rules.points.of(rules.points.slot(first)).map(twist).max().unwrap_or(0) + 1
    };
    let modulus =
        if orbit.keeps_twist_sum { firsts.iter().map(period).fold(0, num_integer::gcd) } else { 1 };
    let sum = firsts.iter().map(|&first| twist(first)).sum::<usize>() % modulus;
    let (earlier, background) = (spare.len(), background(pattern, orbit));
    spare.extend(counts);
    let slot = |&first: &usize| {
        let can_come = |&point: &usize| rules.least_reached[point] == rules.least_reached[first];
        let shown = orbit.points.iter().copied().filter(can_come).unique_by(|&it| pattern.of(it));
        let choice = |point| Choice {
            kind: earlier + kinds.partition_point(|&kind| kind < pattern.kind(rules, point)),
            twist: twist(point),
            number: match pattern.of(point) {
                colour if colour == background => 0,
                colour => hashing.number(rules.points.slot(first), colour),
            },
        };
        let is_last = firsts.last() == Some(&first);
        Slot { choices: shown.map(choice).collect(), twist_sum: is_last.then_some((modulus, sum)) }
    };
    firsts.iter().map(slot).collect()
}

struct Walk<'a> {
    /// For each kind, the pieces that are in no slot yet.
    spare: &'a mut [usize],
    is_counted: &'a dyn Fn(u64) -> bool,
    cancel: &'a Cancel,
}

impl Walk<'_> {
    /// The ways to fill the `slots` whose keys are counted, after earlier slots gave this `key` and `twist`.
    fn count(&mut self, slots: &[Slot], key: u64, twist: usize) -> Result<usize, Reason> {
        const CHECK_EVERY: usize = 8;
        let Some((slot, rest)) = slots.split_first() else {
            return Ok((self.is_counted)(key).into());
        };
        if slots.len().is_multiple_of(CHECK_EVERY) {
            self.cancel.check()?;
        }
        let mut count = 0;
        for choice in &slot.choices {
            if self.spare[choice.kind] == 0 {
                continue;
            }
            let twist = match slot.twist_sum {
                None => twist + choice.twist,
                Some((modulus, sum)) if (twist + choice.twist) % modulus == sum => 0,
                Some(_) => continue,
            };
            self.spare[choice.kind] -= 1;
            count += self.count(rest, key ^ choice.number, twist)?;
            self.spare[choice.kind] += 1;
        }
        Ok(count)
    }
}
