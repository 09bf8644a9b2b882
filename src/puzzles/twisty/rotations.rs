//! Which moves of a definition turn the whole puzzle, and so are not searched.

use foldhash::HashSet;
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_128;

use super::algorithm::Algorithm;
use super::definition::Definition;
use super::permutation::Permutation;
use super::sets::Points;

/// A rotation may map a move onto any power of another, up to this one, or onto its inverse.
const HIGHEST_POWER: i64 = 64;

/// For each move, whether it is a rotation. Each has its effect, and its sequence if it is one.
///
/// A rotation is named as one, moves some of what the searched moves do, and maps those onto themselves. A move that fails this test is
/// searched, and the others are tested again. Sequences need no image: definitions list only those that they
/// have a use for.
pub(super) fn find(
    definition: &Definition,
    points: &Points,
    effects: &[Permutation],
    sequences: &[Option<Algorithm>],
) -> Vec<bool> {
    let moves = &definition.moves;
    let is_named = moves.iter().map(|mv| has_name_of_rotation(&mv.name)).collect_vec();
    let is_certain = used_as_rotations(&is_named, sequences);
    let own = (0..moves.len()).filter(|&mv| !moves[mv].is_alias && !is_certain[mv]);
    let (mut candidates, mut searched): (Vec<_>, Vec<_>) = own.partition(|&mv| is_named[mv]);
    if searched.is_empty() {
        candidates.clear();
    }
    let (visible, mut powers, mut known) =
        (visible_points(definition, points), HashSet::default(), 0);
    let key = |effect: &Permutation| {
        xxh3_128(bytemuck::cast_slice(&effect.images().map(|it| visible[it]).collect_vec()))
    };
    while !candidates.is_empty() && known < searched.len() {
        for effect in searched[known..].iter().map(|&mv| &effects[mv]) {
            let highest = effect.order().unwrap_or(1).min(HIGHEST_POWER);
            powers.extend((-1..=highest).map(|exponent| key(&effect.power(exponent))));
        }
        known = searched.len();
        let fails = |&mut candidate: &mut usize| {
            let mut tested = searched.iter().filter(|&&mv| sequences[mv].is_none());
            let is_apart =
                searched.iter().all(|&mv| are_disjoint(&effects[mv], &effects[candidate]));
            is_apart
                || tested
                    .any(|&mv| !powers.contains(&key(&effects[mv].conjugate(&effects[candidate]))))
        };
        let failed = candidates.extract_if(.., fails).collect_vec();
        searched.extend(failed);
    }
    (0..moves.len()).map(|mv| is_certain[mv] || candidates.contains(&mv)).collect()
}

/// Whether no point is moved by both.
fn are_disjoint(one: &Permutation, other: &Permutation) -> bool {
    one.images().zip(other.images()).enumerate().all(|(point, (a, b))| a == point || b == point)
}

/// The moves that are named as rotations and derive other moves, as `x` does in `[x: U]`. The moves that
/// they are made of count too, and so do those that are made of them alone.
fn used_as_rotations(is_named: &[bool], sequences: &[Option<Algorithm>]) -> Vec<bool> {
    let mut is_used = vec![false; is_named.len()];
    let mut found = sequences.iter().flatten().flat_map(Algorithm::setup_moves).collect_vec();
    found.retain(|&mv| is_named[mv]);
    let parts =
        sequences.iter().map(|it| it.iter().flat_map(Algorithm::moves).unique().collect_vec());
    let parts = parts.collect_vec();
    while let Some(mv) = found.pop() {
        if !std::mem::replace(&mut is_used[mv], true) {
            found.extend(parts[mv].iter().filter(|&&part| is_named[part] || parts[mv].len() == 1));
            found.extend((0..parts.len()).filter(|&other| {
                let parts = &parts[other];
                is_named[other] && !parts.is_empty() && parts.iter().all(|&part| is_used[part])
            }));
        }
    }
    is_used
}

/// For each point, the first of its slot that no piece can tell from it.
fn visible_points(definition: &Definition, points: &Points) -> Vec<u16> {
    let of_set = definition.sets.iter().flat_map(|set| {
        let goal = definition.goal[set.slots.clone()].iter();
        let period = goal.fold(1, |all, piece| num_integer::lcm(all, piece.period));
        let own = set.slots.clone().flat_map(|slot| points.of(slot));
        own.map(move |point| (point - points.facet(point) / period * period) as u16)
    });
    of_set.collect()
}

/// The names are those of twsearch.
fn has_name_of_rotation(name: &str) -> bool {
    match name.as_bytes() {
        [b'x'..=b'z'] | [b'x'..=b'z', b'2' | b'\''] => true,
        [axis @ .., b'v'] => {
            !axis.is_empty() && axis.iter().all(|&it| it.is_ascii_uppercase() || it == b'_')
        }
        _ => false,
    }
}
