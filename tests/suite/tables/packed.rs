//! Packed tables, and tables with one entry a class.

use deepen::heuristic::{Abstraction, Classes, PackedTable, Table};
use deepen::setup::Setup;
use deepen::{Cost, UNREACHABLE};
use itertools::Itertools;
use pathfinding::prelude::dijkstra_all;

use super::Network;

/// By `pathfinding`.
fn distances(network: &Network) -> Vec<Cost> {
    let found = dijkstra_all(&0, |&pattern: &usize| network.edges[pattern].clone());
    let distance = |pattern| found.get(&pattern).map_or(UNREACHABLE, |&(_, cost)| cost);
    [0].into_iter().chain((1..network.edges.len()).map(distance)).collect()
}

fn check<const BITS: usize>(network: &Network) {
    let (exact, table) =
        (distances(network), PackedTable::<BITS>::build(network, &Setup::new()).unwrap());
    let packed = (0..table.entries()).map(|index| table.distance(index)).collect_vec();
    let levels = packed.iter().copied().sorted().dedup().collect_vec();
    assert_eq!(levels.len(), exact.iter().unique().count().min(1 << BITS));
    let rounded =
        exact.iter().map(|distance| *levels.iter().rfind(|&level| level <= distance).unwrap());
    assert_eq!(packed, rounded.collect_vec());
    assert_eq!(packed.iter().contains(&UNREACHABLE), exact.contains(&UNREACHABLE));
    assert_eq!(table.bytes(), (exact.len() * BITS).div_ceil(8));
}

#[test]
fn distances_are_exact_if_they_are_few_and_else_rounded_down() {
    let costs: [&[Cost]; 4] = [&[1], &[0, 1], &[1, 7, 30], &[1000, 77_777]];
    for (size, costs) in [1, 2, 7, 501, 3000].into_iter().cartesian_product(costs) {
        check::<2>(&Network::random(size as u64, size, costs));
        check::<4>(&Network::random(size as u64, size, costs));
    }
    check::<4>(&Network::random(1, 300_001, &[1]));
}

/// Three tokens on a ring of six places, each of which moves by itself. All belong on place 0.
struct Tokens;

impl Abstraction for Tokens {
    type Pattern = [usize; 3];

    fn key(&self) -> String {
        "test/tokens".into()
    }

    fn size(&self) -> usize {
        216
    }

    fn rank(&self, places: &[usize; 3]) -> usize {
        places.iter().fold(0, |rank, place| 6 * rank + place)
    }

    fn unrank(&self, rank: usize) -> [usize; 3] {
        [rank / 36, rank / 6 % 6, rank % 6]
    }

    fn goals(&self) -> impl IntoIterator<Item = [usize; 3]> {
        [[0; 3]]
    }

    fn predecessors(&self, places: &[usize; 3], mut visit: impl FnMut([usize; 3], Cost)) {
        for (token, step) in (0..3).cartesian_product([1, 5]) {
            let mut before = *places;
            before[token] = (before[token] + step) % 6;
            visit(before, 1);
        }
    }
}

/// Bit 0 mirrors the ring, and bit 1 swaps the first two tokens.
fn image(places: &[usize; 3], symmetry: usize) -> [usize; 3] {
    let [a, b, c] = places.map(|place| if symmetry & 1 == 0 { place } else { (6 - place) % 6 });
    if symmetry & 2 == 0 { [a, b, c] } else { [b, a, c] }
}

#[test]
fn a_table_of_classes_has_the_distance_of_every_pattern() {
    // By Burnside's lemma there are (216 + 8 + 36 + 12) / 4 classes, and (36 + 4 + 6 + 6) / 4 of blocks of 6.
    for (block, entries) in [(1, 68), (6, 13 * 6), (216, 216)] {
        let classes = Classes::new(Tokens, block, 4, image).unwrap();
        let table = Table::build(&classes, &Setup::new()).unwrap();
        assert_eq!(table.entries(), entries);
        for places in (0..216).map(|rank| Tokens.unrank(rank)) {
            let steps = places.iter().map(|&place| place.min(6 - place) as Cost).sum::<Cost>();
            assert_eq!(table.distance(classes.rank(&places)), steps, "{places:?}");
        }
    }
}

#[test]
fn symmetries_and_blocks_that_do_not_fit_are_refused() {
    let refusal = |block, symmetries, image: fn(&[usize; 3], usize) -> [usize; 3]| {
        let classes = Classes::new(Tokens, block, symmetries, image);
        classes.and_then(|classes| Table::build(&classes, &Setup::new())).unwrap_err().to_string()
    };
    assert!(refusal(6, 0, image).contains("found 0 symmetries"));
    assert!(refusal(5, 4, image).contains("blocks of 5"));
    assert!(refusal(1, 3, image).contains("no group"));
    assert!(refusal(6, 2, |places, _| image(places, 1)).contains("identity"));
    // A swap of the first two tokens scatters a block that only the first one names.
    assert!(refusal(36, 4, image).contains("to different blocks of 36"));
}
