//! Hashed tables that know dead ends, and those of a space of one's own.

use deepen::heuristic::{CompactDatabase, HashedDistances, HashedSpace, HashedTables, cache};
use deepen::limits::Memory;
use deepen::puzzle::Reversible;
use deepen::puzzles::pancake::{Pancake, Stack};
use deepen::setup::Setup;
use deepen::{Cost, Error, Heuristic, Puzzle, Reason, UNREACHABLE};
use itertools::Itertools;

use super::heuristics::{distances, total};

/// Steps down to 0, one for `cost` or two for three times as much. Nothing leads down from above `top`.
struct Stairs {
    top: u64,
    cost: Cost,
}

impl Puzzle for Stairs {
    type State = u64;
    type Move = u64;

    fn moves(&self, &step: &u64) -> impl IntoIterator<Item = u64> {
        (1..=step.min(2)).filter(move |_| step <= self.top)
    }

    fn apply(&self, step: &u64, down: u64) -> u64 {
        step - down
    }

    fn is_goal(&self, &step: &u64) -> bool {
        step == 0
    }

    fn cost(&self, _: &u64, down: u64) -> Cost {
        (2 * down - 1) * self.cost
    }

    fn cache_key(&self) -> Option<String> {
        Some(format!("{} steps at {}", self.top, self.cost))
    }
}

impl Reversible for Stairs {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [0]
    }

    fn predecessors(&self, &step: &u64) -> impl IntoIterator<Item = (u64, u64)> {
        (1..=2).map(move |down| (step + down, down)).filter(|&(above, _)| above <= self.top)
    }
}

impl HashedSpace for Stairs {
    type State = u64;

    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [0]
    }

    fn key(&self, &step: &u64) -> u128 {
        u128::from(step) << 76
    }

    fn predecessors<E>(
        &self,
        step: &u64,
        mut visit: impl FnMut(u64, Cost) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut moves = Reversible::predecessors(self, step).into_iter();
        moves.try_for_each(|(above, down)| visit(above, self.cost(&above, down)))
    }
}

#[test]
fn a_table_with_dead_ends_knows_them_all_and_distances_of_any_size() {
    let folder = tempfile::tempdir().unwrap();
    // With the second cost, step 3 is exactly 2³² − 1 away, and is first reached by a longer path.
    for cost in [1, u64::from(u32::MAX) / 3, 1 << 40] {
        let puzzle = Stairs { top: 1000, cost };
        // The second round reads the cache.
        for _ in 0..2 {
            let setup = Setup::new().with_cache(folder.path());
            let table =
                CompactDatabase::build_with_dead_ends(&puzzle, "step", u64::clone, &setup).unwrap();
            for step in 0..5000 {
                let expected = if step <= 1000 { step * cost } else { UNREACHABLE };
                assert_eq!(table.estimate(&puzzle, &step).0, expected, "step {step} at {cost}");
            }
        }
    }
    assert_eq!(cache::list(folder.path()).unwrap().len(), 3);
}

#[test]
fn a_table_with_dead_ends_is_not_taken_from_the_cache_for_one_without() {
    let folder = tempfile::tempdir().unwrap();
    let (puzzle, setup) = (Stairs { top: 9, cost: 1 }, Setup::new().with_cache(folder.path()));
    CompactDatabase::build(&puzzle, "step", u64::clone, &setup).unwrap();
    let table = CompactDatabase::build_with_dead_ends(&puzzle, "step", u64::clone, &setup).unwrap();
    assert_eq!(table.estimate(&puzzle, &10).0, UNREACHABLE);
}

#[test]
fn a_compact_table_rounds_great_distances_down() {
    let puzzle = Stairs { top: 9, cost: 1 << 30 };
    let table = CompactDatabase::build(&puzzle, "step", u64::clone, &Setup::new()).unwrap();
    for step in 0..=9 {
        assert_eq!(table.estimate(&puzzle, &step).0, (step << 30).min(u32::MAX.into()));
    }
}

#[test]
fn a_table_with_dead_ends_gives_the_least_distance_of_each_pattern_within_the_memory_limit() {
    let puzzle = Pancake::new(7).unwrap();
    let exact = distances(&puzzle);
    let pattern =
        |stack: &Stack| puzzle.sizes(stack).into_iter().map(|size| size.max(4)).collect_vec();
    let least = exact.iter().map(|(stack, &cost)| (pattern(stack), cost)).into_grouping_map().min();
    let build =
        |setup: &Setup| CompactDatabase::build_with_dead_ends(&puzzle, "largest", pattern, setup);
    let table = build(&Setup::new()).unwrap();
    assert!(exact.keys().all(|stack| table.estimate(&puzzle, stack).0 == least[&pattern(stack)]));
    total(&puzzle, &exact, &table);

    let setup = Setup::new().with_memory(Memory::new(8000));
    assert!(matches!(build(&setup), Err(Error::Stopped(Reason::Memory))));
    assert_eq!(setup.memory().available(), 8000);
}

#[test]
fn tables_of_an_own_space_are_exact_up_to_where_their_searches_stopped() {
    let (space, setup) = (Stairs { top: 70_000, cost: 2 }, Setup::new());
    // The second table is too large to keep its keys.
    let limits = [100, usize::MAX, 1000];
    let search = |table: usize| HashedDistances::search(&space, limits[table], &setup, &|_| ());
    let tables = HashedTables::pack(3, &setup, search).unwrap();
    let tables = HashedTables::new(tables, setup.memory()).unwrap();
    assert_eq!(tables.count(), 3);
    // The search is one step ahead of the step that it expands, which is where it stops.
    for (table, last) in [(0, 99), (1, 70_000), (2, 999)] {
        assert!(
            (0..=70_000).all(|step| tables.distance(table, space.key(&step)) == 2 * step.min(last))
        );
    }
    let known = (70_001..80_001).filter(|step| tables.distance(1, space.key(step)) == UNREACHABLE);
    assert!(known.count() > 9_900);
}

#[test]
fn a_key_that_is_too_large_is_refused() {
    struct Wide(u128);

    impl HashedSpace for Wide {
        type State = u128;

        fn goals(&self) -> impl IntoIterator<Item = u128> {
            [0, self.0]
        }

        fn key(&self, &state: &u128) -> u128 {
            state
        }

        fn predecessors<E>(
            &self,
            _: &u128,
            _: impl FnMut(u128, Cost) -> Result<(), E>,
        ) -> Result<(), E> {
            Ok(())
        }
    }

    let search = |key| HashedDistances::search(&Wide(key), 10, &Setup::new(), &|_| ());
    assert_eq!(search((1 << 96) - 2).unwrap().size(), 2);
    assert!(matches!(search((1 << 96) - 1), Err(Error::Invalid(_))));
}
