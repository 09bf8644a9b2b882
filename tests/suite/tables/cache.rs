//! Tables on disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use deepen::Cost;
use deepen::heuristic::Table;
use deepen::heuristic::cache::{self, Buffer, Identity};
use deepen::setup::{Progress, Setup};

use super::Network;

#[derive(Clone, Debug, Default)]
pub struct Heard {
    pub builds: usize,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

struct Listener(Arc<Mutex<Heard>>);

impl Progress for Listener {
    fn finish(&self, task: &str) {
        self.0.lock().unwrap().builds += usize::from(!task.starts_with("waiting"));
    }

    fn warn(&self, message: &str) {
        self.0.lock().unwrap().warnings.push(message.into());
    }

    fn inform(&self, message: &str) {
        self.0.lock().unwrap().notes.push(message.into());
    }
}

/// What `work` builds and warns of, as a new process with this cache.
pub fn listen(folder: &Path, work: impl FnOnce(&Setup)) -> Heard {
    let heard = Arc::default();
    work(&Setup::new().with_cache(folder).with_progress(Listener(Arc::clone(&heard))));
    heard.lock().unwrap().clone()
}

/// Gets the table of a chain, and checks its distances.
fn fetch(folder: &Path, cost: Cost) -> Heard {
    listen(folder, |setup| {
        let table = Table::build(&Network::chain(20, cost), setup).unwrap();
        assert!((0..20).all(|index| table.distance(index) == index as Cost * cost));
    })
}

/// The one table in `folder`, which holds nothing else but the table's marker.
pub fn only_file(folder: &Path) -> PathBuf {
    let table = &cache::list(folder).unwrap()[0];
    assert_eq!(fs::read_dir(folder).unwrap().count(), if table.is_pinned() { 1 } else { 2 });
    table.path().to_owned()
}

#[test]
fn a_table_is_built_once_and_then_loaded() {
    for cost in [1, 1000] {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!([(); 3].map(|()| fetch(folder.path(), cost).builds), [1, 0, 0]);
        assert_eq!(cache::list(folder.path()).unwrap()[0].key(), Some("test/network"));
    }
}

#[test]
fn an_abstraction_that_changed_under_the_same_key_gets_its_own_table() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!([1, 2, 1, 2].map(|cost| fetch(folder.path(), cost).builds), [1, 1, 0, 0]);
}

#[test]
fn a_damaged_truncated_extended_or_foreign_file_is_rebuilt() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fetch(folder.path(), 1);
    fetch(elsewhere.path(), 2);
    let path = only_file(folder.path());
    let good = fs::read(&path).unwrap();
    let flipped = (0..good.len()).map(|place| {
        let mut bytes = good.clone();
        bytes[place] ^= 1;
        bytes
    });
    let truncated = (0..good.len()).map(|length| good[..length].to_vec());
    let others = [[&good[..], &[0]].concat(), fs::read(only_file(elsewhere.path())).unwrap()];
    for bad in flipped.chain(truncated).chain(others) {
        fs::write(&path, bad).unwrap();
        assert_eq!(cache::list(folder.path()).unwrap().len(), 1);
        assert_eq!(fetch(folder.path(), 1).builds, 1);
        assert_eq!(fs::read(&path).unwrap(), good);
    }
}

#[test]
fn builders_that_race_leave_one_whole_file() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert!(fetch(folder.path(), 1).warnings.is_empty()));
        }
    });
    only_file(folder.path());
    assert_eq!(fetch(folder.path(), 1).builds, 0);
}

#[test]
fn a_cache_that_cannot_be_written_costs_a_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let heard = fetch(&file.path().join("cache"), 1);
    assert!(matches!(&heard.warnings[..], [one] if one.starts_with("cannot keep")), "{heard:?}");
}

/// A limit on the size of files fails a write as a full disk does.
#[test]
#[cfg(unix)]
fn a_write_that_fails_midway_costs_a_warning_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        r#"trap "" XFSZ; ulimit -f 1; echo 1 1 1 1 1 1 1 | "$0" solve hanoi --heuristic pdb"#;
    let run: crate::support::Run = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_deepen")])
        .env("DEEPEN_CACHE", folder.path())
        .output()
        .unwrap()
        .into();
    assert!(run.code == Some(0) && run.out.starts_with("25: "), "{run:?}");
    assert!(run.err.starts_with("warning: cannot keep"), "{run:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

/// A cache that holds the samples of this format.
fn samples(format: u8) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(format!("tests/formats/tables-{format}")).unwrap().map(Result::unwrap)
    {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn exact_tables_of_every_format_are_read_and_not_stored_again() {
    for folder in [1, 2].map(samples) {
        let before = cache::list(folder.path()).unwrap().len();
        assert_eq!([1, 1000].map(|cost| fetch(folder.path(), cost).builds), [0, 0]);
        assert_eq!(cache::list(folder.path()).unwrap().len(), before);
    }
}

#[test]
fn a_damaged_file_of_format_1_is_rebuilt_once_in_format_2() {
    let folder = samples(1);
    for table in cache::list(folder.path()).unwrap() {
        let mut bytes = fs::read(table.path()).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(table.path(), bytes).unwrap();
    }
    let heard = [(); 2].map(|()| fetch(folder.path(), 1));
    assert_eq!(heard.map(|heard| (heard.builds, heard.warnings.len())), [(1, 1), (0, 0)]);
    let version = |table: &cache::CachedTable| fs::read(table.path()).unwrap()[8];
    assert_eq!(cache::list(folder.path()).unwrap().iter().filter(|it| version(it) == 2).count(), 1);
}

#[test]
fn a_table_of_ones_own_is_built_once_for_each_fingerprint() {
    let folder = tempfile::tempdir().unwrap();
    let builds = [3, 4, 3].map(|step: u64| {
        let (identity, mut builds) = (Identity::new("multiples", step.into()), 0);
        let (setup, was_there) =
            (Setup::new().with_cache(folder.path()), identity.is_in(folder.path()));
        let [multiples] = cache::fetch(&identity, Duration::ZERO, &setup, || {
            builds += 1;
            let multiples = setup.in_parallel(3, |job| Ok(job as u64 * step))?;
            Ok([Buffer::of_numbers(multiples, setup.memory())?])
        })
        .unwrap();
        assert!(multiples.numbers().eq([0, step, 2 * step]));
        (was_there, builds)
    });
    assert_eq!(builds, [(false, 1), (false, 1), (true, 0)]);
}

#[test]
fn values_of_different_types_may_be_shared_under_one_key() {
    let setup = Setup::new();
    assert_eq!(*setup.once("key", Duration::ZERO, || Ok(1_u8)).unwrap(), 1);
    assert_eq!(*setup.once("key", Duration::ZERO, || Ok("text")).unwrap(), "text");
    assert_eq!(*setup.clone().once("key", Duration::ZERO, || Ok(2_u8)).unwrap(), 1);
}

#[test]
fn no_parallel_job_starts_after_one_has_failed() {
    let started = Mutex::new(Vec::new());
    let result = Setup::new().with_threads(1).in_parallel(5, |job| {
        started.lock().unwrap().push(job);
        if job == 2 { Err(deepen::Error::Invalid("job 2".into())) } else { Ok(()) }
    });
    assert_eq!(result.unwrap_err().to_string(), "job 2");
    assert_eq!(*started.lock().unwrap(), [0, 1, 2]);
}
