//! Packed tables on disk.

use std::fs;
use std::path::Path;

use deepen::heuristic::{Table, cache};
use deepen::limits::Memory;
use deepen::puzzle::Rng;
use deepen::puzzles::psvn::{Databases, Psvn, RuleFile};
use deepen::puzzles::tiles::{Goal, Partition, Slopes, Tiles};
use deepen::puzzles::twisty::{self, Definition, Metric, Twisty};
use deepen::setup::Setup;
use deepen::{Cost, Error, Heuristic, Reason, notation};
use itertools::Itertools;

use super::Network;
use super::cache::{Heard, listen, only_file};
use super::heuristics::{distances, total};
use crate::support::Deepen;

fn chain(setup: &Setup) -> Table<4> {
    Table::build_packed(&Network::chain(16, 3), setup).unwrap()
}

fn is_right(table: &Table<4>) -> bool {
    (0..16).all(|index| table.distance(index) == 3 * index as Cost)
}

/// Gets the table as a new process would, and checks its distances.
fn fetch(folder: &Path) -> Heard {
    listen(folder, |setup| assert!(is_right(&chain(setup))))
}

#[test]
fn a_damaged_truncated_or_extended_file_is_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!([(); 2].map(|()| fetch(folder.path()).builds), [1, 0]);
    let path = only_file(folder.path());
    let good = fs::read(&path).unwrap();
    let flipped = (0..good.len()).cartesian_product([1, 128]).map(|(place, bit)| {
        let mut bytes = good.clone();
        bytes[place] ^= bit;
        bytes
    });
    let truncated = (0..good.len()).map(|length| good[..length].to_vec());
    for bad in flipped.chain(truncated).chain([[&good[..], &[0]].concat()]) {
        fs::write(&path, bad).unwrap();
        let heard = fetch(folder.path());
        assert!(heard.builds == 1 && heard.warnings.len() <= 1, "{heard:?}");
        assert_eq!(fs::read(&path).unwrap(), good);
    }
}

#[test]
fn a_table_in_use_outlives_the_deleting_or_replacing_of_its_file() {
    let folder = tempfile::tempdir().unwrap();
    fetch(folder.path());
    let (path, table) = (only_file(folder.path()), chain(&Setup::new().with_cache(folder.path())));
    fs::write(folder.path().join("other"), "x").unwrap();
    fs::rename(folder.path().join("other"), path).unwrap();
    assert!(is_right(&table));
    cache::clear(folder.path()).unwrap();
    assert!(is_right(&table));
}

#[test]
fn a_mapped_table_counts_against_the_memory_limit() {
    let (folder, network) = (tempfile::tempdir().unwrap(), Network::random(1, 100_000, &[1]));
    let load = |bytes| {
        let setup = Setup::new().with_cache(folder.path()).with_memory(Memory::new(bytes));
        Table::<4>::build_packed(&network, &setup).map(|_table| setup.memory().available())
    };
    load(1 << 20).unwrap();
    // Too little to build it, but enough to map it.
    assert!(load(51_000).unwrap() <= 1000);
    assert!(matches!(load(49_000), Err(Error::Stopped(Reason::Memory))));
}

#[test]
fn of_those_that_want_one_table_together_only_one_builds_it() {
    let (folder, network) = (tempfile::tempdir().unwrap(), Network::random(1, 200_000, &[1]));
    let builds = std::thread::scope(|scope| {
        let build = || {
            listen(folder.path(), |setup| drop(Table::<4>::build_packed(&network, setup).unwrap()))
        };
        [(); 6].map(|()| scope.spawn(build)).map(|thread| thread.join().unwrap().builds)
    });
    assert_eq!(builds.iter().sum::<usize>(), 1);
    only_file(folder.path());
}

#[test]
fn a_process_waits_for_another_that_builds_and_takes_over_if_that_dies() {
    let deepen = Deepen::new();
    let arguments = "cache build tiles --size 2x3";
    deepen.run(arguments, "").success();
    let path = only_file(deepen.cache.path());
    fs::remove_file(&path).unwrap();
    let claim = fs::File::create(path.with_added_extension("deepen-part")).unwrap();
    claim.lock().unwrap();
    let mut waiting = deepen.command(arguments).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(waiting.try_wait().unwrap().is_none() && !path.exists());
    drop(claim);
    assert!(waiting.wait().unwrap().success());
    assert_eq!(only_file(deepen.cache.path()), path);
}

/// Counters from 0 to 6, which move down by one at a cost of 2.
fn counters(count: usize) -> Psvn<16> {
    let row = |at, value: usize| {
        (0..count).map(|own| if own == at { value.to_string() } else { "-".into() }).join(" ")
    };
    let rules = (0..count)
        .cartesian_product(1..7)
        .map(|(at, value)| format!("{} => {} COST 2\n", row(at, value), row(at, value - 1)));
    let text = format!(
        "#@pdb max variables 1..{count}\n{count}\n{}\n{}GOAL {}",
        "7 ".repeat(count),
        rules.format(""),
        "0 ".repeat(count)
    );
    Psvn::new(RuleFile::read(text.as_bytes(), "counters").unwrap()).unwrap()
}

/// Uses a table of each kind that format 2 holds, but for those that are tied to an executable.
fn use_each_kind(setup: &Setup) {
    assert!(is_right(&chain(setup)));

    let tiles = Tiles::new(2, 3, Goal::BlankFirst).unwrap();
    let slopes = Slopes::build(&tiles, &Partition::of_sizes(&tiles, &[5]).unwrap(), setup).unwrap();
    let exact = distances(&tiles);
    assert_eq!(total(&tiles, &exact, &slopes), exact.values().sum::<Cost>());

    // One turn of a wheel solves it. The first table is of a stated pattern; the second, of the nearest states.
    let wheel = Definition::new("wheel").set("BEADS", 250, 1).cycle("A", "BEADS", 0..250);
    let stated = wheel.clone().cycle("B", "BEADS", 1..250).pattern([("BEADS", 0), ("BEADS", 1)]);
    let alike = wheel.goal("BEADS", (0..250).map(|it| it / 125)).metric(Metric::Quarter);
    for (definition, distance) in [(stated, 1), (alike, 20)] {
        let puzzle = Twisty::new(&definition).unwrap();
        let tables = twisty::Databases::build(&puzzle, 4 << 20, setup).unwrap();
        assert_eq!(
            tables.estimate(&puzzle, &notation::parse(&puzzle, "A20").unwrap().1).0,
            distance
        );
    }

    // The larger has too many states to keep their keys.
    for count in [2, 6] {
        let puzzle = counters(count);
        let (tables, mut rng) = (Databases::build(&puzzle, 200_000, setup).unwrap(), Rng::new(1));
        for values in (0..200).map(|_| (0..count).map(|_| rng.below(7) as Cost).collect_vec()) {
            let state = notation::parse(&puzzle, &values.iter().join(" ")).unwrap().1;
            assert_eq!(tables.estimate(&puzzle, &state).0, 2 * values.iter().sum::<Cost>());
        }
    }
}

#[test]
fn files_of_format_2_are_read() {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir("tests/formats/tables-2").unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    assert_eq!(listen(folder.path(), use_each_kind).builds, 0);
    assert_eq!(listen(tempfile::tempdir().unwrap().path(), use_each_kind).builds, 7);
}
