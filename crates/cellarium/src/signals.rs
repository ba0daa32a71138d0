//! Ctrl-C, `kill` and closed pipes.
//!
//! Ctrl-C and SIGTERM set the [`cancel`] request, which long work polls. Work that does not, such
//! as waiting on stdin, is cut off after a moment. Outputs are atomic, so that is always safe.
//!
//! A shell ends a loop or a script on Ctrl-C only if its command has died of the signal. So at a
//! terminal the command does that last of all. Other callers get an exit status.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use cellarium_core::Cancel;

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);
static BROKEN_PIPE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static FILES_ARE_DUE: AtomicBool = AtomicBool::new(false);
static STATUS: AtomicU8 = AtomicU8::new(130);
static IS_FROM_TERMINAL: AtomicBool = AtomicBool::new(false);
static FINISHING: AtomicUsize = AtomicUsize::new(0);

/// The request that Ctrl-C sets. A prompt withdraws it to go on.
pub fn cancel() -> Cancel {
    CANCEL.clone()
}

/// While this lives, only a repeated Ctrl-C cuts the process off. Hold it over work that polls
/// [`cancel`] and then saves what it has.
#[must_use]
pub struct Finishing(());

/// See [`Finishing`].
pub fn finish_first() -> Finishing {
    FINISHING.fetch_add(1, SeqCst);
    Finishing(())
}

impl Drop for Finishing {
    fn drop(&mut self) {
        FINISHING.fetch_sub(1, SeqCst);
    }
}

/// The exit status, if the user has asked to stop.
pub fn interrupted_status() -> Option<u8> {
    CANCEL.check().is_err().then(|| STATUS.load(SeqCst))
}

/// Dies of Ctrl-C, if that was pressed at a terminal.
pub fn die_if_due() {
    #[cfg(unix)]
    if IS_FROM_TERMINAL.load(SeqCst) && interrupted_status().is_some() {
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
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
    !FILES_ARE_DUE.load(SeqCst) && BROKEN_PIPE.load(SeqCst) && stdout_is_closed()
}

/// Starts to listen. If that fails, signals keep their usual effect.
#[cfg(unix)]
pub fn watch() {
    use std::io::IsTerminal;
    use std::time::{Duration, Instant};
    use std::{process, thread};

    use signal_hook::consts::{SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithRawSiginfo;

    use crate::failure::abandon;

    /// How long work has to notice the request.
    const GRACE: Duration = Duration::from_millis(700);

    fn cut_off_if_stuck(asked: Instant) {
        thread::sleep(GRACE.saturating_sub(asked.elapsed()));
        while let Some(status) = interrupted_status() {
            if FINISHING.load(SeqCst) == 0 {
                abandon(status, || ());
            }
            thread::sleep(GRACE);
        }
    }

    let _ = signal_hook::flag::register(SIGPIPE, BROKEN_PIPE.clone());
    // With SIGXFSZ caught, passing `ulimit -f` is a write error like a full disk.
    let heeded = [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = SignalsInfo::<WithRawSiginfo>::new(heeded.chain([SIGPIPE, SIGXFSZ]))
    else {
        return;
    };
    let _ = thread::Builder::new().spawn(move || {
        let mut asked = Instant::now();
        for info in signals.forever() {
            let signal = info.si_signo;
            match (signal, interrupted_status()) {
                (SIGPIPE, None) if reader_has_left() => process::exit(0),
                (SIGINT | SIGTERM, None) => {
                    STATUS.store(128 + signal as u8, SeqCst);
                    // Linux marks what the kernel sends, as it does for a key, by a positive code.
                    let is_key = cfg!(target_os = "linux") && info.si_code > 0;
                    let has_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
                    IS_FROM_TERMINAL.store(signal == SIGINT && (is_key || has_terminal), SeqCst);
                    CANCEL.request();
                    asked = Instant::now();
                    let _ = thread::Builder::new().spawn(move || cut_off_if_stuck(asked));
                }
                // `timeout` signals twice at once, which is not a user who insists.
                (SIGINT, Some(status)) if asked.elapsed() > GRACE => abandon(status, || ()),
                _ => {}
            }
        }
    });
}

/// Whether whoever started the command has turned a signal off, as a shell does for `command &`.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no crate asks this without also setting a handler")]
fn is_ignored(signal: i32) -> bool {
    use nix::libc::{SIG_IGN, sigaction};

    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only writes to it.
    unsafe {
        let mut old: sigaction = std::mem::zeroed();
        sigaction(signal, std::ptr::null(), &mut old) == 0 && old.sa_sigaction == SIG_IGN
    }
}

/// Tells stdout from other pipes, such as the one to ffmpeg.
#[cfg(unix)]
fn stdout_is_closed() -> bool {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

    let stdout = io::stdout();
    let mut polled = [PollFd::new(stdout.as_fd(), PollFlags::POLLOUT)];
    let closed = |events: PollFlags| events.intersects(PollFlags::POLLERR | PollFlags::POLLHUP);
    poll(&mut polled, PollTimeout::ZERO).is_ok() && polled[0].revents().is_some_and(closed)
}

#[cfg(not(unix))]
pub fn watch() {}

#[cfg(not(unix))]
fn stdout_is_closed() -> bool {
    false
}
