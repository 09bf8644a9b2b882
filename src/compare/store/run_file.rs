//! Storing runs as they end, so that a killed experiment loses none.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::journal::Journal;
use super::reading::{LONGEST, is_half_written};
use super::record::{Record, SCHEMA};
use super::runs::Runs;
use crate::{Error, Result};

/// A file of records that this process alone appends to.
pub(crate) struct RunFile {
    file: File,
    path: PathBuf,
    /// Where the last whole record ends. Pipes and devices have no such place.
    length: Option<u64>,
    was_torn: bool,
    pub journal: Option<Journal>,
}

impl RunFile {
    /// Opens or creates the file of `experiment`, and adds what it holds to `runs`.
    ///
    /// The file is changed only after `admit` has accepted those runs.
    pub fn open<T>(
        path: &Path,
        experiment: &str,
        mut runs: Runs,
        admit: impl FnOnce(Runs) -> Result<T>,
    ) -> Result<(Self, T)> {
        let (name, is_stream) =
            (path.display().to_string(), fs::metadata(path).is_ok_and(|it| !it.is_file()));
        let file = File::options().read(!is_stream).append(true).create(true).open(path);
        let file = file.map_err(|error| Error::io(&name, error))?;
        let mut this =
            Self { file, path: path.to_owned(), length: None, was_torn: false, journal: None };
        if is_stream {
            return Ok((this, admit(runs)?));
        }
        this.journal = Journal::open(path).map_err(|_| {
            Error::Failed(format!(
                "{name}: another process is writing this file; give each shard a file of its own, \
                 or all of them one folder"
            ))
        })?;
        let (offset, end) = this.read_end().map_err(|error| this.failure(error))?;
        let kept = worth_keeping(&end, experiment);
        let length = offset + kept.len() as u64;
        let records = runs.read_stream((&this.file).take(length), &name)?;
        if records == 0 && !kept.trim_ascii().is_empty() {
            return Err(Error::input(
                &name,
                1,
                "found no run of this experiment; choose another file",
            ));
        }
        if kept.contains(&0) && memchr::memmem::find(kept, br#""schema""#).is_none() {
            return Err(Error::input(&name, 1, "found UTF-16; save it as UTF-8 to add runs to it"));
        }
        let admitted = admit(runs)?;
        (this.length, this.was_torn) = (Some(length), kept.len() < end.len());
        if this.was_torn {
            this.cut().map_err(|error| this.failure(error))?;
        }
        if kept.last().is_some_and(|&byte| byte != b'\n') {
            this.write(b"\n")?;
        }
        Ok((this, admitted))
    }

    pub fn warning(&self) -> Option<String> {
        self.was_torn.then(|| format!("{}: dropped a half-written last line", self.path.display()))
    }

    /// Truncates the file after the last whole record. It opens a new handle, since on Windows an appending one cannot.
    fn cut(&self) -> io::Result<()> {
        self.length
            .map_or(Ok(()), |length| File::options().write(true).open(&self.path)?.set_len(length))
    }

    /// Enough of the file's end to hold its last line, and where that starts.
    fn read_end(&mut self) -> io::Result<(u64, Vec<u8>)> {
        let offset = self.file.metadata()?.len().saturating_sub(LONGEST as u64);
        let mut end = Vec::new();
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_to_end(&mut end)?;
        self.file.rewind()?;
        Ok((offset, end))
    }

    /// Hands `record` to the system at once, in one piece.
    pub fn append(&mut self, record: &Record) -> Result<()> {
        let line = format!("{record}\n");
        if line.len() > LONGEST {
            let instance = record.instance;
            let cause =
                format!("the record of instance {instance} is over 16 MiB, which is the limit");
            return Err(Error::Failed(cause));
        }
        self.write(line.as_bytes())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if let Err(error) = self.file.write_all(bytes) {
            // A full disk takes part of a line. If this fails too, resuming drops that part.
            let _ = self.cut();
            return Err(self.failure(error));
        }
        self.length = self.length.map(|length| length + bytes.len() as u64);
        Ok(())
    }

    /// Waits for the disk, since network file systems report that they are full only then.
    pub fn close(self) -> Result<()> {
        if self.length.is_some() {
            self.file.sync_data().map_err(|error| self.failure(error))?;
        }
        Ok(())
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::io(self.path.display(), error)
    }
}

/// The `end` of a file, without what a kill or a power cut leaves: half a record, and zeros where
/// the last bytes should be.
fn worth_keeping<'a>(end: &'a [u8], experiment: &str) -> &'a [u8] {
    let written = &end[..end.iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1)];
    let line_start = written.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |at| at + 1);
    let (earlier, line) = written.split_at(line_start);
    let line = String::from_utf8_lossy(line);
    // If no earlier record shows that the file is this experiment's, the line itself must show it.
    let opening = format!(r#"{{"schema":{SCHEMA},"experiment":"{experiment}""#);
    let may_be_ours = !earlier.trim_ascii().is_empty()
        || line.starts_with(&opening)
        || opening.starts_with(&*line);
    if may_be_ours && is_half_written(&line) { earlier } else { written }
}
