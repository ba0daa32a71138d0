//! How a command ends.

use std::process::{self, ExitCode};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{signals, terminal};

/// What a command returns.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command did not succeed. `?` makes one from any error, whose Display is the message.
#[derive(Debug)]
pub enum Failure {
    /// Bad input or failed work: status 1.
    Error(String),
    /// Options that make no sense together: status 2.
    Usage(String),
    /// All has been said already; exit with this status.
    Status(u8),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::Error(error.to_string())
    }
}

/// Reports the outcome and gives the exit status.
pub fn conclude(outcome: Outcome) -> ExitCode {
    let _ending = signals::finish_first();
    if signals::reader_has_left() {
        return ExitCode::SUCCESS;
    }
    let status = match outcome {
        Ok(()) => 0,
        Err(Failure::Status(status)) => status,
        Err(Failure::Usage(message)) => {
            terminal::error(message);
            2
        }
        Err(Failure::Error(message)) => {
            terminal::error(message);
            1
        }
    };
    signals::die_if_due();
    signals::interrupted_status().unwrap_or(status).into()
}

static RESTORE_TERMINAL: OnceLock<fn()> = OnceLock::new();

/// Says how to put the terminal back, should the command be [abandoned](abandon).
pub fn on_abandon(restore_terminal: fn()) {
    RESTORE_TERMINAL.get_or_init(|| restore_terminal);
}

/// Ends the process in the midst of its work, after some `last_words`.
pub fn abandon(status: u8, last_words: impl FnOnce()) -> ! {
    // Threads run out of memory together, and putting the terminal back may run out again.
    static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
    if HAS_BEGUN.swap(true, Ordering::SeqCst) {
        std::thread::sleep(std::time::Duration::from_secs(1));
    } else {
        RESTORE_TERMINAL.get().inspect(|restore| restore());
        last_words();
    }
    signals::die_if_due();
    process::exit(status.into())
}
