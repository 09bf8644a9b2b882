//! Ctrl-C.

use std::sync::{Arc, Mutex, Once, PoisonError, Weak};
use std::time::Duration;
use std::{process, thread};

use crate::limits::Cancel;

/// What shells report for a process that Ctrl-C ended.
pub(super) const EXIT_CODE: u8 = 130;

/// How long a command has to wind up. Only one stuck in a write, or in a user's code that ignores
/// cancellation, needs longer.
const GRACE: Duration = Duration::from_secs(2);

static RUNNING: Mutex<Weak<Cancel>> = Mutex::new(Weak::new());

/// A switch that Ctrl-C triggers for as long as it is kept.
pub(super) fn watch() -> Arc<Cancel> {
    static HANDLER: Once = Once::new();
    let cancel = Arc::new(Cancel::new());
    *RUNNING.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&cancel);
    // If the program has a handler of its own, or ignores the signal, that stays so.
    HANDLER.call_once(|| drop(ctrlc::try_set_handler(interrupt)));
    cancel
}

fn interrupt() {
    let running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner).clone();
    if running.upgrade().map(|cancel| cancel.cancel()).is_some() {
        thread::sleep(GRACE);
        if running.strong_count() == 0 {
            return;
        }
    }
    process::exit(EXIT_CODE.into());
}
