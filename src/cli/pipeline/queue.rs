//! What the reader, the workers and the printer share.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::{mem, thread};

use crate::limits::Cancel;
use crate::threads::{lock, wait_briefly};
use crate::{Reason, Result};

/// The reader waits while this many items are unprinted.
pub(super) const MOST_ITEMS: u64 = 1 << 14;

/// Workers wait while this much text is unprinted.
pub(super) const MOST_BYTES: usize = 2 << 20;

/// How far the work has come.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Tally {
    pub done: u64,
    /// Known once all items have been read.
    pub total: Option<u64>,
}

/// Items with consecutive indices, in the hands of one worker.
pub(super) struct Chunk<T> {
    pub first: u64,
    pub items: VecDeque<T>,
    pub text: SharedText,
}

/// The unprinted text of one chunk.
#[derive(Clone, Default)]
pub(super) struct SharedText(Arc<Mutex<String>>);

impl SharedText {
    pub fn write<R>(&self, write: impl FnOnce(&mut String) -> R) -> R {
        write(&mut lock(&self.0))
    }

    fn is_full(&self) -> bool {
        self.len() > MOST_BYTES
    }

    fn len(&self) -> usize {
        self.write(|text| text.len())
    }
}

struct Page {
    text: SharedText,
    /// When the chunk is finished: how many items it covered, and how the last one ended.
    ending: Option<(u64, Result<()>)>,
}

struct State<T> {
    /// Runs of items, and pages, by the index of their first item.
    waiting: BTreeMap<u64, VecDeque<T>>,
    pages: BTreeMap<u64, Page>,
    added: u64,
    done: u64,
    /// The index of the page being printed.
    head: u64,
    /// The text on finished pages.
    finished_bytes: usize,
    workers: usize,
    closed: bool,
    abandoned: bool,
}

pub(super) struct Queue<T> {
    state: Mutex<State<T>>,
    cancel: Cancel,
    for_workers: Condvar,
    for_printer: Condvar,
    /// Signals that text has been printed.
    room: Condvar,
}

impl<T> Queue<T> {
    pub fn new(cancel: Cancel) -> Self {
        let state = Mutex::new(State {
            waiting: BTreeMap::new(),
            pages: BTreeMap::new(),
            added: 0,
            done: 0,
            head: 0,
            finished_bytes: 0,
            workers: 0,
            closed: false,
            abandoned: false,
        });
        let [for_workers, for_printer, room] = Default::default();
        Self { state, cancel, for_workers, for_printer, room }
    }

    fn lock(&self) -> MutexGuard<'_, State<T>> {
        lock(&self.state)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    pub fn add(&self, items: Vec<T>) -> Result<()> {
        let mut state = self.lock();
        while state.added - state.head >= MOST_ITEMS && !self.cancel.is_cancelled() {
            state = wait_briefly(&self.room, state);
        }
        if self.cancel.is_cancelled() {
            return Err(Reason::Cancelled.into());
        }
        let first = state.added;
        state.added += items.len() as u64;
        state.waiting.insert(first, items.into());
        self.for_workers.notify_all();
        Ok(())
    }

    /// No more items will come.
    pub fn close(&self) {
        self.lock().closed = true;
        self.wake_all();
    }

    /// Stops every thread, with nothing more printed.
    pub fn abandon(&self) {
        self.cancel.cancel();
        self.lock().abandoned = true;
        self.wake_all();
    }

    /// A guard that abandons the queue on a panic, so that the other threads do not wait for ever.
    pub fn abandon_on_panic(&self) -> impl Drop {
        struct Guard<'a, T>(&'a Queue<T>);
        impl<T> Drop for Guard<'_, T> {
            fn drop(&mut self) {
                if thread::panicking() {
                    self.0.abandon();
                }
            }
        }
        Guard(self)
    }

    fn wake_all(&self) {
        [&self.for_workers, &self.for_printer, &self.room]
            .into_iter()
            .for_each(Condvar::notify_all);
    }

    /// Counts a new worker, if there is an item for it and there are fewer than `most`.
    pub fn hire(&self, most: usize) -> bool {
        let mut state = self.lock();
        let needed = state.workers < most && (state.workers as u64) < state.added - state.done;
        state.workers += usize::from(needed);
        needed
    }

    /// Up to `size` of the earliest items, or `None` when the work is over.
    pub fn take(&self, size: usize, mut before_waiting: impl FnMut()) -> Option<Chunk<T>> {
        let mut state = self.lock();
        while !state.abandoned && !state.is_done() {
            if self.cancel.is_cancelled() && !state.has_gap() {
                break;
            }
            if let Some(chunk) = state.take(size) {
                return Some(chunk);
            }
            before_waiting();
            state = wait_briefly(&self.for_workers, state);
        }
        None
    }

    /// Finishes the page of a chunk of which `done` items were worked on, and takes back the rest.
    pub fn finish(&self, chunk: Chunk<T>, done: u64, result: Result<()>) {
        let Chunk { first, items, text } = chunk;
        let mut state = self.lock();
        state.done += done;
        state.finished_bytes += text.len();
        state.pages.insert(first, Page { text, ending: Some((done, result)) });
        if !items.is_empty() || state.is_done() {
            self.for_workers.notify_all();
        }
        if !items.is_empty() {
            state.waiting.insert(first + done, items);
        }
        if first == state.head {
            self.for_printer.notify_one();
        }
    }

    pub fn wait_for_printer(&self, text: &SharedText) {
        while text.is_full() && !self.cancel.is_cancelled() {
            self.for_printer.notify_one();
            drop(wait_briefly(&self.room, self.lock()));
        }
    }

    /// Moves the next text in order to `text`. If no page is finished, it first waits briefly, since a page that is
    /// still growing sends no wake-up. Also returns the result of the whole work, once nothing more will be printed.
    pub fn collect(&self, text: &mut String) -> (Tally, Option<Result<()>>) {
        let mut state = self.lock();
        let is_ready = state.pages.get(&state.head).is_some_and(|page| page.ending.is_some());
        if !is_ready && !self.is_over(&state) {
            state = wait_briefly(&self.for_printer, state);
        }
        let held_back = state.finished_bytes > MOST_BYTES;
        let result = state.collect(text);
        if held_back {
            self.for_workers.notify_all();
        }
        self.room.notify_all();
        let tally = Tally { done: state.done, total: state.closed.then_some(state.added) };
        (tally, (result.is_err() || self.is_over(&state)).then_some(result))
    }

    fn is_over(&self, state: &State<T>) -> bool {
        state.abandoned
            || state.closed && state.head == state.added
            || self.cancel.is_cancelled() && state.pages.is_empty()
    }
}

impl<T> State<T> {
    fn is_done(&self) -> bool {
        self.closed && self.done == self.added
    }

    /// Whether an item is still waiting although a later one has been begun.
    fn has_gap(&self) -> bool {
        let (waiting, begun) = (self.waiting.keys().next(), self.pages.keys().next_back());
        waiting.zip(begun).is_some_and(|(waiting, begun)| waiting < begun)
    }

    fn take(&mut self, size: usize) -> Option<Chunk<T>> {
        let earliest = self.waiting.first_entry()?;
        // The printer waits for the head, so that one is never held back.
        if self.finished_bytes > MOST_BYTES && *earliest.key() != self.head {
            return None;
        }
        let (first, mut rest) = earliest.remove_entry();
        let items = if size < rest.len() {
            let items = rest.drain(..size).collect();
            self.waiting.insert(first + size as u64, rest);
            items
        } else {
            rest
        };
        let text = SharedText::default();
        self.pages.insert(first, Page { text: text.clone(), ending: None });
        Some(Chunk { first, items, text })
    }

    fn collect(&mut self, text: &mut String) -> Result<()> {
        while let Some(page) = self.pages.get_mut(&self.head) {
            let written = page.text.write(mem::take);
            text.push_str(&written);
            let Some((done, result)) = page.ending.take() else { break };
            self.pages.remove(&self.head);
            self.finished_bytes -= written.len();
            self.head += done;
            result?;
        }
        Ok(())
    }
}
