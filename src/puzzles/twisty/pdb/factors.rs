//! Small patterns on one orbit each, of which the patterns of tables are put together.

use std::cmp::Reverse;

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};

use super::design::table_size;
use crate::puzzles::twisty::colouring::{Colouring, first_alike};
use crate::puzzles::twisty::puzzle::Twisty;
use crate::puzzles::twisty::rules::{Orbit, Rules};

/// With more generators than this, their pairs would make too many subgroups.
const MOST_PAIRED: usize = 16;
const MOST_SUBGROUPS: usize = 64;
/// Clusters of pieces grow from about this many slots, in all orbits together.
const SEEDS: usize = 96;

pub(super) struct Factor {
    pub orbit: usize,
    /// For each of its points.
    pub colours: Vec<u16>,
    pub ln_size: f64,
    /// A bit for each symmetry that keeps it.
    pub symmetries: u128,
}

struct Gatherer<'a> {
    puzzle: &'a Twisty,
    /// Only the points of one orbit mean anything at a time.
    scratch: Colouring,
    seen: IndexSet<Vec<u16>>,
    factors: Vec<Factor>,
}

pub(super) fn gather(puzzle: &Twisty) -> Vec<Factor> {
    let (rules, goal) = (puzzle.rules(), Colouring::goal(puzzle.rules()));
    let mut gatherer =
        Gatherer { puzzle, scratch: goal.clone(), seen: IndexSet::new(), factors: Vec::new() };
    let orbits = rules.orbits.iter().filter(|orbit| !goal.is_blank_on(orbit)).collect_vec();
    for (pattern, orbit) in iproduct!(&subgroup_patterns(rules), &orbits) {
        gatherer.add_with_coarser(orbit, pattern);
    }
    for orbit in &orbits {
        gatherer.add_twists(orbit, &goal);
        let step = orbit.slots.len().div_ceil((SEEDS / orbits.len()).max(2));
        for &seed in orbit.slots.iter().step_by(step) {
            gatherer.add_clusters(orbit, &goal, seed);
        }
    }
    gatherer.factors
}

/// What some subgroups leave as it is: those of none, one or two generators, or of all but those, with and
/// without the squares of the rest. Thistlethwaite's and Kociemba's groups for the cube are among them.
fn subgroup_patterns(rules: &Rules) -> IndexSet<Colouring> {
    let generators = rules.generators.iter().map(|&mv| &rules.moves[mv]).collect_vec();
    let squares = generators.iter().map(|mv| mv.then(mv)).collect_vec();
    let most = if generators.len() <= MOST_PAIRED { 2 } else { 1 };
    let few = (0..=most).flat_map(|count| (0..generators.len()).combinations(count));
    let patterns = iproduct!(few.take(MOST_SUBGROUPS * most), [false, true], [0, squares.len()])
        .map(|(few, is_rest, squared)| {
            let chosen = (0..generators.len()).filter(|it| few.contains(it) != is_rest);
            Colouring::of_subgroup(
                rules,
                chosen.map(|it| generators[it]).chain(&squares[..squared]),
            )
        });
    patterns.collect()
}

impl Gatherer<'_> {
    /// Adds the factor whose colours differ as `key` does. False if it is too large.
    fn add(&mut self, orbit: &Orbit, key: impl Fn(usize) -> usize) -> bool {
        let (rules, colours) = (self.puzzle.rules(), first_alike(&orbit.points, key));
        self.scratch.paint(orbit, &colours);
        let ln_size = self.scratch.ln_size_on(rules, orbit);
        let fits = table_size([ln_size, 0.0], 1, 4).is_quick_to_read();
        if fits && ln_size > 0.1 && self.seen.insert(colours.clone()) {
            let (number, mut symmetries) = (rules.orbit_of[orbit.slots[0]], 0);
            for (bit, symmetry) in self.puzzle.symmetry_group().iter().enumerate() {
                let stays = rules.orbit_of[rules.points.slot(symmetry.points.of(orbit.points[0]))]
                    == number;
                let keeps =
                    stays && self.scratch.is_kept_by(symmetry, orbit.points.iter().copied());
                symmetries |= u128::from(keeps) << bit;
            }
            self.factors.push(Factor { orbit: number, colours, ln_size, symmetries });
        }
        fits
    }

    /// Adds `pattern`, and each of its kinds of pieces by itself; all with and without their twists.
    fn add_with_coarser(&mut self, orbit: &Orbit, pattern: &Colouring) {
        let rules = self.puzzle.rules();
        let kind = |point| pattern.kind(rules, point);
        self.add(orbit, |point| pattern.of(point));
        self.add(orbit, kind);
        let kinds =
            orbit.slots.iter().map(|&slot| kind(rules.points.of(slot).start)).sorted_unstable();
        // Single pieces come with the clusters.
        for (_, only) in kinds.dedup_with_count().filter(|&(pieces, _)| pieces > 1) {
            self.add_kinds(orbit, pattern, &[only]);
        }
    }

    /// Says whether it fits without its twists.
    fn add_kinds(&mut self, orbit: &Orbit, pattern: &Colouring, kinds: &[usize]) -> bool {
        let rules = self.puzzle.rules();
        let own_kind = |point| Some(pattern.kind(rules, point)).filter(|kind| kinds.contains(kind));
        self.add(orbit, |point| own_kind(point).map_or(usize::MAX, |_| pattern.of(point)));
        self.add(orbit, |point| own_kind(point).unwrap_or(usize::MAX))
    }

    /// Adds the twists alone, as the definition counts them, unless identical pieces forbid that.
    fn add_twists(&mut self, orbit: &Orbit, goal: &Colouring) {
        let rules = self.puzzle.rules();
        let twist = |point| rules.piece(rules.points.slot(point), rules.stickers[point]);
        if orbit.points.iter().map(|&point| twist(point).period).all_equal()
            && !goal.is_blank_on(orbit)
        {
            self.add(orbit, |point| twist(point).twist);
        }
    }

    /// Adds ever more pieces, from `seed` on, each being moved most often with those before it. Few moves then
    /// disturb them, so their distances are great.
    fn add_clusters(&mut self, orbit: &Orbit, goal: &Colouring, seed: usize) {
        let rules = self.puzzle.rules();
        let generators = rules.generators.iter().map(|&mv| &rules.moves[mv]).collect_vec();
        let first = |slot| rules.points.of(slot).start;
        let (mut others, mut kinds) =
            (orbit.slots.iter().map(|&slot| (0, slot)).collect_vec(), Vec::new());
        let mut next = Some(seed);
        while let Some(slot) = next {
            kinds.push(goal.kind(rules, first(slot)));
            others.retain(|&(_, other)| !kinds.contains(&goal.kind(rules, first(other))));
            for mv in generators.iter().filter(|mv| mv.of(first(slot)) != first(slot)) {
                for (closeness, other) in &mut others {
                    let source = mv.of(first(*other));
                    *closeness += 2 * usize::from(source != first(*other));
                    *closeness += usize::from(rules.points.slot(source) == slot);
                }
            }
            let closest = others.iter().min_by_key(|(closeness, _)| Reverse(*closeness));
            next = closest.map(|&(_, slot)| slot).filter({
                let fits = self.add_kinds(orbit, goal, &kinds);
                move |_| fits
            });
        }
    }
}
