//! A hidden file beside a run file. It acts as the run file's lock, and names the run in progress.
//!
//! A killed process leaves the journal behind. The run file itself is not locked, because on Windows other processes
//! could then not read it.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use crate::threads::lock;

/// The journal that names a run, and its length without that run.
static CURRENT: Mutex<(Weak<File>, u64)> = Mutex::new((Weak::new(), 0));

/// Removes the current run from its journal. Called when an outside signal ends the process, so that the run is not
/// blamed for the kill.
#[cfg(feature = "cli")]
pub(crate) fn withdraw_current_run() {
    let (file, length) = &*lock(&CURRENT);
    if let Some(file) = file.upgrade() {
        let _ = file.set_len(*length);
    }
}

/// Each line holds the digests of an experiment and a run. Lines are equally long, so one can overwrite another.
pub(crate) struct Journal {
    file: Arc<File>,
    path: PathBuf,
    /// A line for each time that a process was killed.
    killed: String,
}

impl Journal {
    /// The journal of the file at `runs`, or `None` where none can be made.
    ///
    /// # Errors
    /// If another process holds it.
    pub fn open(runs: &Path) -> Result<Option<Self>, TryLockError> {
        let Ok(runs) = runs.canonicalize() else { return Ok(None) };
        let path = runs.with_file_name(OsString::from_iter([
            ".".as_ref(),
            runs.file_name().unwrap_or_default(),
            ".lock".as_ref(),
        ]));
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let Ok(mut file) = file else { return Ok(None) };
        // Some cluster file systems have no locks at all, which is no reason to stop.
        if let Err(held @ TryLockError::WouldBlock) = file.try_lock() {
            return Err(held);
        }
        let mut killed = String::new();
        let _ = file.read_to_string(&mut killed);
        killed.truncate(killed.rfind('\n').map_or(0, |end| end + 1));
        Ok(Some(Self { file: Arc::new(file), path, killed }))
    }

    /// How often a process was killed during this run.
    pub fn kills(&self, [experiment, run]: [&str; 2]) -> usize {
        self.killed.lines().filter(|line| line.split_once(' ') == Some((experiment, run))).count()
    }

    pub fn begin(&mut self, [experiment, run]: [&str; 2]) -> io::Result<()> {
        let (mut current, length) = (lock(&CURRENT), self.killed.len() as u64);
        *current = (Arc::downgrade(&self.file), length);
        self.file.seek(SeekFrom::Start(length))?;
        self.file.write_all(format!("{experiment} {run}\n").as_bytes())
    }

    /// Forgets the kills of an `experiment` whose runs are all stored.
    pub fn forget(&mut self, experiment: &str) {
        self.killed = self
            .killed
            .split_inclusive('\n')
            .filter(|line| !line.starts_with(experiment))
            .collect();
    }

    fn keep_only_kills(&mut self) -> io::Result<()> {
        let mut current = lock(&CURRENT);
        if current.0.ptr_eq(&Arc::downgrade(&self.file)) {
            current.0 = Weak::new();
        }
        self.file.rewind()?;
        self.file.write_all(self.killed.as_bytes())?;
        self.file.set_len(self.killed.len() as u64)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        let _ = self.keep_only_kills();
        if self.killed.is_empty() {
            let _ = fs::remove_file(&self.path);
        }
        // Closing is not enough while a child process that is just starting shares the handle.
        let _ = self.file.unlock();
    }
}
