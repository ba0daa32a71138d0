//! Ctrl-C, `kill` and closed pipes.
//!
//! Ctrl-C and SIGTERM set the [`cancel`] request, which long work polls. Work that does not, such
//! as waiting on stdin, is cut off after a moment. Outputs are atomic, so that is always safe.
//!
//! A shell ends a loop or a script on Ctrl-C only if its command has died of the signal. So at a
//! terminal the command does that last of all. Other callers get an exit status.

use std::io::{self, ErrorKind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use cellarium_core::Cancel;
use cellarium_system::{self as system, Signal};

/// How long work has to notice a request to stop, which leaves time to end within a second.
const GRACE: Duration = Duration::from_millis(700);

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);
static BROKEN_PIPE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static FILES_ARE_DUE: AtomicBool = AtomicBool::new(false);
static STATUS: AtomicU8 = AtomicU8::new(130);
static IS_FROM_TERMINAL: AtomicBool = AtomicBool::new(false);
/// Its other owners are the guards that [`finish_first`] has handed out.
static FINISHING: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

/// The request that Ctrl-C sets. A prompt withdraws it to go on.
pub fn cancel() -> Cancel {
    CANCEL.clone()
}

/// While the guard lives, only a repeated Ctrl-C cuts the process off. Hold it over work that polls
/// [`cancel`] and then saves what it has.
#[must_use]
pub fn finish_first() -> Arc<()> {
    FINISHING.clone()
}

/// The exit status, if the user has asked to stop.
pub fn interrupted_status() -> Option<u8> {
    CANCEL.check().is_err().then(|| STATUS.load(SeqCst))
}

/// Dies of Ctrl-C, if that was pressed at a terminal.
pub fn die_if_due() {
    if IS_FROM_TERMINAL.load(SeqCst) && interrupted_status().is_some() {
        system::die_of_ctrl_c();
    }
}

/// Says whether the command has files to write. If so, it goes on when stdout is closed.
pub fn files_are_due(due: bool) {
    FILES_ARE_DUE.store(due, SeqCst);
}

/// The result of a write to stdout, without the error of a closed pipe if the command is to go on.
pub fn despite_reader(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe && FILES_ARE_DUE.load(SeqCst) => Ok(()),
        written => written,
    }
}

/// Whether nothing reads stdout any more, which was all that the command had to write.
pub fn reader_has_left() -> bool {
    !FILES_ARE_DUE.load(SeqCst) && BROKEN_PIPE.load(SeqCst) && system::stdout_is_closed()
}

/// Starts to listen. If that fails, signals keep their usual effect.
pub fn watch() {
    let mut asked = Instant::now();
    let _ =
        system::listen(BROKEN_PIPE.clone(), move |signal| match (signal, interrupted_status()) {
            (Signal::BrokenPipe, None) if reader_has_left() => process::exit(0),
            (Signal::Key | Signal::Interrupt | Signal::Terminate, None) => {
                STATUS.store(if signal == Signal::Terminate { 143 } else { 130 }, SeqCst);
                IS_FROM_TERMINAL.store(signal == Signal::Key, SeqCst);
                CANCEL.request();
                asked = Instant::now();
                let _ = thread::Builder::new().spawn(cut_off_if_stuck);
            }
            // `timeout` signals twice at once, which is not a user who insists.
            (Signal::Key | Signal::Interrupt, Some(status)) if asked.elapsed() > GRACE => {
                abandon(status, || ())
            }
            _ => {}
        });
}

fn cut_off_if_stuck() {
    thread::sleep(GRACE);
    while let Some(status) = interrupted_status() {
        if Arc::strong_count(&FINISHING) == 1 {
            abandon(status, || ());
        }
        thread::sleep(GRACE);
    }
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
    if HAS_BEGUN.swap(true, SeqCst) {
        thread::sleep(Duration::from_secs(1));
    } else {
        RESTORE_TERMINAL.get().inspect(|restore| restore());
        last_words();
    }
    die_if_due();
    process::exit(status.into())
}
