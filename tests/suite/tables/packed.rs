//! Packed tables.

use deepen::heuristic::Table;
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
        (distances(network), Table::<BITS>::build_packed(network, &Setup::new()).unwrap());
    let packed = (0..table.entries()).map(|index| table.distance(index)).collect_vec();
    let levels = packed.iter().copied().sorted().dedup().collect_vec();
    assert_eq!(levels.len(), exact.iter().unique().count().min(1 << BITS));
    let rounded =
        exact.iter().map(|distance| *levels.iter().rfind(|&level| level <= distance).unwrap());
    assert_eq!(packed, rounded.collect_vec());
    assert_eq!(packed.iter().contains(&UNREACHABLE), exact.contains(&UNREACHABLE));
    let copy = Table::build(network, &Setup::new()).unwrap().pack::<BITS>(&Setup::new()).unwrap();
    assert_eq!((0..copy.entries()).map(|index| copy.distance(index)).collect_vec(), packed);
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
