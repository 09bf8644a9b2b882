//! Ctrl-C, and SIGTERM, which `timeout` and Slurm send.

use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Once, Weak};
use std::time::Duration;
use std::{process, thread};

use crate::compare::withdraw_current_run;
use crate::limits::Cancel;
use crate::threads::lock;

/// What shells report for a process that Ctrl-C ended: 128 plus the signal's number.
const CTRL_C: u8 = 130;

/// How long a command has to wind up. Only one stuck in a write, or in a user's code that ignores
/// cancellation, needs longer.
const GRACE: Duration = Duration::from_secs(5);

static RUNNING: Mutex<Weak<Cancel>> = Mutex::new(Weak::new());
static EXIT_CODE: AtomicU8 = AtomicU8::new(CTRL_C);

/// Returns a `Cancel` that the signals trigger for as long as it is kept. A signal that the program handles or ignores
/// itself is left alone.
pub(super) fn watch() -> Arc<Cancel> {
    static HANDLER: Once = Once::new();
    let cancel = Arc::new(Cancel::new());
    *lock(&RUNNING) = Arc::downgrade(&cancel);
    HANDLER.call_once(install_handler);
    cancel
}

/// The exit code for the signal that has interrupted the command.
pub(super) fn exit_code() -> u8 {
    EXIT_CODE.load(SeqCst)
}

#[cfg(unix)]
fn install_handler() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    let Ok(mut signals) = Signals::new([0; 0]) else { return };
    let handle = signals.handle();
    let listen = move || {
        for signal in &mut signals {
            interrupt(u8::try_from(128 + signal).unwrap_or(CTRL_C));
        }
    };
    // Without the thread, a signal that is caught would have no effect at all.
    if thread::Builder::new().spawn(listen).is_ok() {
        for signal in [SIGINT, SIGTERM] {
            if crate::hardware::has_default_action(signal) {
                let _ = handle.add_signal(signal);
            }
        }
    }
}

#[cfg(not(unix))]
fn install_handler() {
    #[cfg(windows)]
    let _ = ctrlc::try_set_handler(|| interrupt(CTRL_C));
}

/// Further signals wait meanwhile: `timeout` sends one to the process and one to its group.
fn interrupt(exit_code: u8) {
    EXIT_CODE.store(exit_code, SeqCst);
    let running = lock(&RUNNING).clone();
    if running.upgrade().map(|cancel| cancel.cancel()).is_some() {
        // Withdraw the run now, as SIGKILL may follow, and again after the wait in case another run has begun.
        withdraw_current_run();
        thread::sleep(GRACE);
        if running.strong_count() == 0 {
            return;
        }
        withdraw_current_run();
    }
    process::exit(exit_code.into());
}
