//! The cache's limit, and what killed processes leave behind.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use deepen::Cost;
use deepen::heuristic::{Abstraction, Table, cache};
use deepen::setup::Setup;
use itertools::Itertools;

use super::cache::{Heard, listen, only_file};
use crate::support::{Deepen, Run};

/// A goal among so many patterns, with no moves. Its table takes a byte a pattern.
struct Named(&'static str, usize);

impl Abstraction for Named {
    type Pattern = usize;

    fn key(&self) -> String {
        self.0.into()
    }

    fn size(&self) -> usize {
        self.1
    }

    fn rank(&self, &pattern: &usize) -> usize {
        pattern
    }

    fn unrank(&self, rank: usize) -> usize {
        rank
    }

    fn goals(&self) -> impl IntoIterator<Item = usize> {
        [0]
    }

    fn predecessors(&self, _: &usize, _: impl FnMut(usize, Cost)) {}
}

/// Room for two tables of 10,000 patterns.
const LIMIT: u64 = 25_000;

/// Uses these tables together, as a new process would.
fn search(folder: &Path, tables: &[(&'static str, usize)]) -> Heard {
    // File times are coarse.
    std::thread::sleep(Duration::from_millis(30));
    listen(folder, |setup| {
        let setup = setup.clone().with_cache_limit(LIMIT);
        let build = |&(name, size): &_| Table::build(&Named(name, size), &setup).unwrap();
        assert!(tables.iter().map(build).collect_vec().iter().all(|table| table.distance(0) == 0));
    })
}

fn keys(folder: &Path) -> String {
    cache::list(folder).unwrap().iter().map(|table| table.key().unwrap()).join(" ")
}

#[test]
fn the_least_recently_used_table_makes_room() {
    let folder = tempfile::tempdir().unwrap();
    for (name, held) in [("a", "a"), ("b", "a b"), ("a", "a b"), ("c", "a c"), ("d", "c d")] {
        assert!(search(folder.path(), &[(name, 10_000)]).warnings.is_empty());
        assert_eq!(keys(folder.path()), held);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
    cache::clear(folder.path()).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_table_that_cannot_fit_evicts_nothing_and_is_not_stored() {
    let folder = tempfile::tempdir().unwrap();
    search(folder.path(), &[("a", 10_000)]);
    let heard = search(folder.path(), &[("vast", 30_000)]);
    assert!(heard.warnings.concat().contains("DEEPEN_CACHE_LIMIT"), "{heard:?}");
    assert_eq!(keys(folder.path()), "a");
    only_file(folder.path());
}

#[test]
fn tables_that_serve_together_do_not_evict_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let builds = [(); 2].map(|()| search(folder.path(), &[("a", 15_000), ("b", 15_000)]).builds);
    assert_eq!((builds, &*keys(folder.path())), ([2, 1], "a"));
}

#[test]
fn tables_of_earlier_releases_count_but_are_never_evicted_or_changed() {
    let folder = tempfile::tempdir().unwrap();
    let samples = cache::list(Path::new("tests/formats/tables-1")).unwrap();
    let copy = |sample: &Path| folder.path().join(sample.file_name().unwrap());
    for sample in &samples {
        fs::copy(sample.path(), copy(sample.path())).unwrap();
    }
    search(folder.path(), &[("a", 10_000)]);
    search(folder.path(), &[("b", 20_000)]);
    // This would fit an empty cache.
    assert_eq!(search(folder.path(), &[("c", 24_896)]).warnings.len(), 1);
    assert_eq!(keys(folder.path()), "b test/network test/network");
    for sample in samples {
        assert_eq!(fs::read(copy(sample.path())).unwrap(), fs::read(sample.path()).unwrap());
    }
}

#[test]
fn a_marker_that_outlives_its_table_does_not_expose_the_next_one() {
    let folder = tempfile::tempdir().unwrap();
    search(folder.path(), &[("a", 20_000)]);
    let path = only_file(folder.path());
    let bytes = fs::read(&path).unwrap();
    // An earlier release clears the cache and builds the table again.
    fs::remove_file(&path).unwrap();
    std::thread::sleep(Duration::from_millis(30));
    fs::write(&path, bytes).unwrap();
    search(folder.path(), &[("b", 20_000)]);
    assert_eq!(keys(folder.path()), "a");
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_another_search_has_mapped_is_not_evicted() {
    let folder = tempfile::tempdir().unwrap();
    let fetch =
        || Table::<4>::build_packed(&Named("a", 40_000), &Setup::new().with_cache(folder.path()));
    fetch().unwrap();
    let mapped = fetch().unwrap();
    search(folder.path(), &[("b", 20_000)]);
    assert_eq!(keys(folder.path()), "a, in 4 bits");
    drop(mapped);
    search(folder.path(), &[("b", 20_000)]);
    assert_eq!(keys(folder.path()), "b");
}

#[test]
fn what_cache_build_stores_or_finds_is_never_evicted() {
    let deepen = Deepen::new();
    let run = |arguments: &str, limit: &str| -> Run {
        let mut command = deepen.command(arguments);
        command.env("DEEPEN_CACHE_LIMIT", limit).output().unwrap().into()
    };
    // The table of n discs takes 4 to the power of n bytes.
    let search = |discs: u32, limit| {
        let options = "--count 1 --walk 3 --engines astar --heuristics pdb";
        run(&format!("compare hanoi --size {discs} {options}"), limit)
    };
    let build = |discs: u32| run(&format!("cache build hanoi --size {discs}"), "83K");
    for discs in [5, 6, 7] {
        search(discs, "83K").success();
    }
    assert!(build(5).success().contains("added 0 tables"));
    search(8, "83K").success();
    assert_eq!(keys(deepen.cache.path()), "hanoi, 5 discs hanoi, 7 discs hanoi, 8 discs");

    assert!(build(9).err.contains("the cache is over its limit of 83.0 KiB"));
    assert!(search(6, "0").err.contains("cannot keep"));
    assert_eq!(keys(deepen.cache.path()), "hanoi, 5 discs hanoi, 9 discs");
    let list = run("cache list", "1g").success();
    assert!(list.matches("pinned").count() == 2 && list.contains("limit of 1.00 GiB"), "{list}");

    let refused = search(5, "500");
    assert!(refused.code == Some(2) && refused.err.contains("DEEPEN_CACHE_LIMIT"), "{refused:?}");
}

#[test]
fn the_default_limit_is_a_tenth_of_the_disk_even_before_the_folder_exists() {
    let folder = tempfile::tempdir().unwrap();
    let tenth = fs4::total_space(folder.path()).unwrap() / 10;
    assert_eq!(cache::default_limit(&folder.path().join("not/yet")), Some(tenth));
}

#[test]
fn storing_over_100_mib_is_told_even_in_several_tables() {
    let folder = tempfile::tempdir().unwrap();
    let notes = |names: &[&'static str]| {
        let build = |setup: &Setup| {
            let setup = setup.clone().with_cache_limit(1 << 30);
            for name in names {
                Table::build(&Named(name, 51 << 20), &setup).unwrap();
            }
        };
        listen(folder.path(), build).notes.concat()
    };
    assert!(notes(&["a", "b"]).starts_with("stored 102.0 MiB of tables in "));
    assert_eq!(notes(&["a", "b", "c"]), "");
}

#[test]
fn half_written_files_are_deleted_unless_their_writer_lives() {
    let folder = tempfile::tempdir().unwrap();
    search(folder.path(), &[("a", 100)]);
    let create = |name| File::create(folder.path().join(name)).unwrap();
    let exists = |name| folder.path().join(name).exists();
    let names = [
        "dead.deepen-table.deepen-part",
        "dead.deepen-table.x1.deepen-part",
        "live.deepen-table.deepen-part",
        "live.deepen-table.x2.deepen-part",
        ".tmpOld.deepen-part",
        "notes.txt",
    ];
    let files = names.map(create);
    files[2].lock().unwrap();
    assert_eq!(search(folder.path(), &[("a", 100)]).builds, 0);
    assert_eq!(names.map(exists), [false, false, true, true, true, true]);
    files[2].unlock().unwrap();
    search(folder.path(), &[("a", 100)]);
    assert_eq!(names.map(exists), [false, false, false, false, false, true]);
}
