//! What every command works with, and how it ends.

use std::io::ErrorKind;
use std::sync::Arc;

use super::arguments::cache_limit;
use super::console::{Console, is_closed_pipe};
use super::interrupt;
use crate::heuristic::cache;
use crate::limits::{Cancel, Limits};
use crate::setup::Setup;
use crate::{Error, Reason, Result};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Done,
    Failed,
    BadInput,
    Stopped,
    Interrupted,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Failed => 1,
            Self::BadInput => 2,
            Self::Stopped => 3,
            Self::Interrupted => interrupt::exit_code(),
        }
    }
}

/// One run of one command.
pub(super) struct Session {
    pub console: Console,
    /// Triggered by Ctrl-C or SIGTERM, and by a command whose threads must stop after an error.
    pub cancel: Arc<Cancel>,
}

impl Session {
    pub fn new() -> Self {
        Self { console: Console::new(), cancel: interrupt::watch() }
    }

    /// Set-up that shares the memory and the cores of `limits`, with the cache and progress bars.
    pub fn setup(&self, limits: &Limits) -> Setup {
        let setup = Setup::new()
            .with_memory(limits.memory().clone())
            .with_threads(limits.cores().total())
            .with_cancel(limits.cancel().clone())
            .with_progress(self.console.clone());
        // An invalid limit has already stopped the command, so the error can be ignored.
        let setup = cache_limit().into_iter().flatten().fold(setup, Setup::with_cache_limit);
        match cache::default_folder() {
            Some(folder) => setup.with_cache(folder),
            None => setup,
        }
    }

    /// Reports a command's error, if it is worth a message, and finds the exit code.
    pub fn conclude(&self, result: Result<Status>) -> Status {
        self.console.clear();
        let error = match result {
            Ok(_) if self.cancel.is_cancelled() => return Status::Interrupted,
            Ok(status) => return status,
            Err(Error::Stopped(Reason::Cancelled)) => return Status::Interrupted,
            Err(error) if is_closed_pipe(&error) => return Status::Done,
            Err(error) => error,
        };
        self.console.note(format_args!("error: {error}"));
        match error {
            Error::Input { .. } | Error::Invalid(_) | Error::Unsupported(_) => Status::BadInput,
            Error::Io { source, .. }
                if matches!(source.kind(), ErrorKind::NotFound | ErrorKind::IsADirectory) =>
            {
                Status::BadInput
            }
            Error::Stopped(_) => Status::Stopped,
            Error::Failed(_) | Error::Io { .. } => Status::Failed,
        }
    }
}
