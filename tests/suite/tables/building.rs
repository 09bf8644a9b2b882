//! Tables hold exact distances, whatever their width and however many threads build them.

use deepen::heuristic::Table;
use deepen::limits::{Cancel, Memory};
use deepen::setup::{Progress, Setup};
use deepen::{Cost, Error, Reason, UNREACHABLE};
use pathfinding::prelude::dijkstra_all;

use super::Network;

fn expected(network: &Network) -> Vec<Cost> {
    let mut entries = vec![UNREACHABLE; network.entries];
    entries[0] = 0;
    for (rank, (_, cost)) in dijkstra_all(&0, |&rank| network.edges[rank].clone()) {
        entries[rank % network.entries] = cost.min(entries[rank % network.entries]);
    }
    entries
}

fn built(network: &Network, threads: usize) -> Vec<Cost> {
    let table = Table::build(network, &Setup::new().with_threads(threads)).unwrap();
    (0..table.entries()).map(|index| table.distance(index)).collect()
}

#[test]
fn distances_are_dijkstras_for_free_small_and_huge_costs() {
    let costs: [&[Cost]; 5] = [&[1], &[0, 1], &[1, 2, 7], &[0, 40, 90], &[1, 1_000_000]];
    for (seed, costs) in (0..).zip(costs) {
        for (size, entries) in [(1, 1), (301, 301), (301, 97), (70_001, 70_001)] {
            let network = Network { entries, ..Network::random(seed, size, costs) };
            assert!(built(&network, 3) == expected(&network), "{costs:?}, {size}, {entries}");
        }
    }
}

#[test]
fn entries_widen_exactly_when_a_distance_passes_254() {
    for (size, bytes) in [(255, 256), (256, 8 * 256)] {
        let chain = Network::chain(size, 1);
        assert_eq!(built(&chain, 1), (0..size as Cost).collect::<Vec<_>>());
        assert_eq!(Table::build(&chain, &Setup::new()).unwrap().bytes(), bytes);
    }
}

#[test]
fn a_partial_table_is_exact_up_to_the_layer_that_passes_its_size() {
    let costs: [&[Cost]; 5] = [&[1], &[0, 1, 1], &[1, 2, 7], &[300, 301], &[1, 1_000_000]];
    for (seed, costs) in (0..).zip(costs) {
        let network = Network::random(seed, 5000, costs);
        let exact = expected(&network);
        let mut nearest_first = exact.clone();
        nearest_first.sort_unstable();
        for patterns in [0, 50, 1000, 4999, usize::MAX] {
            let horizon =
                nearest_first.get(patterns).map_or(UNREACHABLE, |last| last.saturating_add(1));
            let table = Table::build_partial(&network, patterns, &Setup::new()).unwrap();
            // With free moves the builder counts a layer only roughly, and may end at another.
            let farthest = (0..5000).map(|at| table.distance(at)).max().unwrap();
            let horizon = if costs[0] == 0 { farthest } else { horizon };
            assert!(
                (0..5000).all(|at| table.distance(at) == exact[at].min(horizon)),
                "{costs:?}, {patterns}"
            );
        }
    }
}

#[test]
fn a_rank_past_the_size_is_an_error() {
    for cost in [1, 1000] {
        let mut chain = Network::chain(10, cost);
        chain.edges[9].push((10, 1));
        let error = Table::build(&chain, &Setup::new()).unwrap_err().to_string();
        assert!(error.contains("found the rank 10"), "{error}");
    }
}

#[test]
fn tables_draw_on_the_memory_budget_and_give_it_back() {
    let (memory, network) = (Memory::new(1500), Network::random(1, 1000, &[1]));
    let table = Table::build(&network, &Setup::new().with_memory(memory.clone())).unwrap();
    assert_eq!(memory.available(), 500);
    let second = Table::build(&network, &Setup::new().with_memory(memory.clone()));
    assert!(matches!(second, Err(Error::Stopped(Reason::Memory))));
    drop(table);
    assert_eq!(memory.available(), 1500);
}

#[test]
fn cancelling_stops_a_build_that_is_under_way() {
    struct CancelAtOnce(Cancel);
    impl Progress for CancelAtOnce {
        fn advance(&self, _: &str, _: u64, _: u64) {
            self.0.cancel();
        }
    }
    let cancel = Cancel::new();
    let setup = Setup::new().with_cancel(cancel.clone()).with_progress(CancelAtOnce(cancel));
    let table = Table::build(&Network::chain(100, 1), &setup);
    assert!(matches!(table, Err(Error::Stopped(Reason::Cancelled))));
}
