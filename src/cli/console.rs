//! Results to standard output; warnings, errors and progress bars to standard error.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::setup::Progress;
use crate::{Error, Result};

const OUTPUT: &str = "standard output";

/// Work that ends sooner shows no bar, which would only flicker.
const PATIENCE: Duration = Duration::from_millis(300);

/// Where a command prints. Clones share the progress bars, which only a terminal gets.
///
/// Bars are moved through [`Progress`]; a total of 0 means that it is not known.
#[derive(Clone)]
pub(super) struct Console {
    bars: Option<Arc<Bars>>,
}

#[derive(Default)]
struct Bars {
    screen: MultiProgress,
    tasks: Mutex<HashMap<String, Task>>,
}

struct Task {
    started: Instant,
    bar: Option<ProgressBar>,
}

impl Console {
    pub fn new() -> Self {
        Self { bars: io::stderr().is_terminal().then(Arc::default) }
    }

    /// Writes results, and flushes them. Print in large pieces: each call is a system call.
    pub fn print(&self, text: &str) -> Result<()> {
        let write = || {
            let mut output = io::stdout().lock();
            output.write_all(text.as_bytes()).and_then(|()| output.flush())
        };
        let shares_screen = self.bars.is_some() && io::stdout().is_terminal();
        let written = if shares_screen { self.above_bars(write) } else { write() };
        written.map_err(output_error)
    }

    /// Writes one line to standard error. If that fails there is nobody left to tell.
    pub fn note(&self, line: impl Display) {
        let _ = self.above_bars(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }

    /// Takes away the bars of tasks that an error or an interrupt cut short.
    pub fn clear(&self) {
        if let Some(bars) = &self.bars {
            bars.tasks().clear();
        }
    }

    fn above_bars<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bars {
            Some(bars) => bars.screen.suspend(write),
            None => write(),
        }
    }
}

pub(super) fn output_error(error: io::Error) -> Error {
    Error::io(OUTPUT, error)
}

/// Whether `error` only means that the reader of standard output has closed the pipe, as `head` does.
pub(super) fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Io { place, source }
        if place == OUTPUT && source.kind() == ErrorKind::BrokenPipe)
}

impl Progress for Console {
    fn advance(&self, task: &str, done: u64, total: u64) {
        let Some(bars) = &self.bars else { return };
        let mut tasks = bars.tasks();
        let Task { started, bar } =
            tasks.entry(task.into()).or_insert_with(|| Task { started: Instant::now(), bar: None });
        if started.elapsed() < PATIENCE {
            return;
        }
        let bar = bar.get_or_insert_with(|| bars.add(task, started.elapsed()));
        if bar.length() != Some(total) {
            bar.set_style(style(total));
            bar.set_length(total);
        }
        bar.set_position(done);
    }

    fn finish(&self, task: &str) {
        if let Some(bars) = &self.bars {
            bars.tasks().remove(task);
        }
    }

    fn warn(&self, message: &str) {
        self.note(format_args!("warning: {message}"));
    }

    fn inform(&self, message: &str) {
        self.note(format_args!("note: {message}"));
    }
}

impl Bars {
    fn tasks(&self) -> MutexGuard<'_, HashMap<String, Task>> {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, task: &str, elapsed: Duration) -> ProgressBar {
        let bar = ProgressBar::no_length()
            .with_style(style(0))
            .with_message(task.to_owned())
            .with_elapsed(elapsed)
            .with_finish(ProgressFinish::AndClear);
        let bar = self.screen.add(bar);
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    }
}

fn style(total: u64) -> ProgressStyle {
    let template = match total {
        0 => "{spinner} {msg} {human_pos} {elapsed}",
        _ => "{spinner} {msg} {wide_bar} {human_pos}/{human_len} {elapsed}",
    };
    ProgressStyle::with_template(template).expect("both templates are valid")
}
