//! Items in, text out, in the same order, on many threads and in bounded memory.
//!
//! One thread reads items into a [`Queue`]. Workers take them in chunks sized to last about a
//! millisecond: thousands of easy items, or one hard one. Each chunk has a page for its text, and
//! the calling thread prints the pages in order, the first of them while it is still being written.

mod queue;
#[cfg(test)]
mod tests;

use std::mem;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

pub(super) use queue::Tally;
use queue::{Chunk, Queue, SharedText};

use crate::limits::Cancel;
use crate::threads::join;
use crate::{Error, Result};

/// How many items are read before work begins, if they are available. `auto` counts them as upcoming work.
const BATCH: usize = 4096;

/// A worker gives back what is left of its chunk after this long.
const SLICE: Duration = Duration::from_millis(2);

/// Does the work for one item, given its index, and writes the result.
pub(super) type Work<'a, T> = Box<dyn FnMut(u64, &T, &Output<T>) -> Result<()> + 'a>;
type StartWork<'a, T> = dyn Fn() -> Work<'a, T> + Sync + 'a;

/// The pipeline uses its own threads rather than a pool, because they often wait for input or for the printer.
pub(super) struct Pipeline<'a, T> {
    queue: Queue<T>,
    most_workers: usize,
    start_work: &'a StartWork<'a, T>,
}

impl<'a, T: Send> Pipeline<'a, T> {
    /// A worker calls `start_work` when it gets items, and drops the result when it has to wait for more. The pipeline
    /// stops when `cancel` is triggered, and triggers it after an error. Even then, all items before the last one begun
    /// are still processed, so that the output has no gap.
    pub fn new(most_workers: usize, cancel: &Cancel, start_work: &'a StartWork<'a, T>) -> Self {
        Self { queue: Queue::new(cancel.clone()), most_workers, start_work }
    }

    /// Works on all that `read` feeds in. `print` is also called now and then with no text.
    /// An error of `read` or of the work comes after the text of all earlier items.
    pub fn run(
        &self,
        read: impl FnOnce(&mut Feeder<T>) -> Result<()> + Send,
        print: impl FnMut(&str, Tally) -> Result<()>,
    ) -> Result<()> {
        thread::scope(|scope| {
            let _guard = self.queue.abandon_on_panic();
            let reader = spawn(scope, || {
                let _guard = self.queue.abandon_on_panic();
                let hire = &|| self.hire(scope);
                let mut feeder = Feeder { queue: &self.queue, hire, batch: Vec::new() };
                let result = read(&mut feeder);
                let flushed = feeder.flush();
                self.queue.close();
                result.and(flushed)
            })?;
            let printed = self.print_all(print).inspect_err(|_| self.queue.abandon());
            printed.and(join(reader))
        })
    }

    /// Workers start only when there is work for them: one board costs one thread.
    fn hire<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) -> Result<()> {
        while self.queue.hire(self.most_workers) {
            spawn(scope, || self.work_all()).inspect_err(|_| self.queue.abandon())?;
        }
        Ok(())
    }

    fn print_all(&self, mut print: impl FnMut(&str, Tally) -> Result<()>) -> Result<()> {
        let mut text = String::new();
        loop {
            text.clear();
            let (tally, ending) = self.queue.collect(&mut text);
            print(&text, tally)?;
            if let Some(ending) = ending {
                return ending;
            }
        }
    }

    fn work_all(&self) {
        let _guard = self.queue.abandon_on_panic();
        let (mut size, mut work) = (1, None);
        while let Some(chunk) = self.queue.take(size, || work = None) {
            size = self.work_through(chunk, work.get_or_insert_with(self.start_work));
        }
    }

    /// Returns a good size for the next chunk.
    fn work_through(&self, mut chunk: Chunk<T>, work: &mut Work<T>) -> usize {
        let output = Output { queue: &self.queue, text: &chunk.text };
        // A long chunk means very easy items, for which reading the clock each time would be expensive.
        let clock_every = (chunk.items.len() / 64).clamp(1, 8).next_power_of_two();
        let started = Instant::now();
        let (mut done, mut elapsed, mut result) = (0, Duration::ZERO, Ok(()));
        for item in &chunk.items {
            if elapsed >= SLICE || result.is_err() || done > 0 && self.queue.is_cancelled() {
                break;
            }
            result = work(chunk.first + done as u64, item, &output);
            done += 1;
            if done & (clock_every - 1) == 0 {
                elapsed = started.elapsed();
            }
        }
        // Drop the items together, so that threads seldom contend for their shared reference counts.
        chunk.items.drain(..done);
        self.queue.finish(chunk, done as u64, result);
        let size = if elapsed < SLICE / 2 { 2 * done } else { done / 2 };
        size.max(1)
    }
}

fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    job: impl FnOnce() -> T + Send + 'scope,
) -> Result<thread::ScopedJoinHandle<'scope, T>> {
    let spawned = thread::Builder::new().spawn_scoped(scope, job);
    spawned.map_err(|error| Error::io("cannot start a thread", error))
}

/// Where items go in.
pub(super) struct Feeder<'a, T> {
    queue: &'a Queue<T>,
    /// Starts as many workers as there is work for.
    hire: &'a dyn Fn() -> Result<()>,
    batch: Vec<T>,
}

impl<T: Send> Feeder<'_, T> {
    /// Adds an item, and waits if too many are unprinted.
    pub fn push(&mut self, item: T) -> Result<()> {
        self.batch.push(item);
        if self.batch.len() == BATCH { self.flush() } else { Ok(()) }
    }

    /// Lets work begin on the items so far. Call it before waiting for more.
    pub fn flush(&mut self) -> Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let next = Vec::with_capacity(self.batch.len());
        self.queue.add(mem::replace(&mut self.batch, next))?;
        (self.hire)()
    }
}

/// Where a worker writes the text of an item.
pub(super) struct Output<'a, T> {
    queue: &'a Queue<T>,
    text: &'a SharedText,
}

impl<T> Output<'_, T> {
    /// Lets `write` append to the output.
    pub fn write(&self, write: impl FnOnce(&mut String)) {
        self.text.write(write);
    }

    /// Waits while much of this chunk's text is unprinted. For items whose text has no bound.
    pub fn wait_for_printer(&self) {
        self.queue.wait_for_printer(self.text);
    }
}
