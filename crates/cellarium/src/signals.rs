//! Ctrl-C, `kill` and closed pipes.
//!
//! Ctrl-C and SIGTERM set the [`cancel`] request, which long work polls. Work that does not, such
//! as waiting on stdin, is cut off after a moment. Outputs are atomic, so that is always safe.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use cellarium_core::Cancel;

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);
static BROKEN_PIPE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static FILES_ARE_DUE: AtomicBool = AtomicBool::new(false);
static STATUS: AtomicU8 = AtomicU8::new(130);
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
    use std::time::{Duration, Instant};
    use std::{process, thread};

    use signal_hook::consts::{SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;

    /// How long work has to notice the request.
    const GRACE: Duration = Duration::from_millis(700);

    fn cut_off_if_stuck(asked: Instant) {
        thread::sleep(GRACE.saturating_sub(asked.elapsed()));
        while let Some(status) = interrupted_status() {
            if FINISHING.load(SeqCst) == 0 {
                process::exit(status.into());
            }
            thread::sleep(GRACE);
        }
    }

    let _ = signal_hook::flag::register(SIGPIPE, BROKEN_PIPE.clone());
    // With SIGXFSZ caught, passing `ulimit -f` is a write error like a full disk.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGPIPE, SIGXFSZ]) else { return };
    let _ = thread::Builder::new().spawn(move || {
        let mut asked = Instant::now();
        for signal in signals.forever() {
            match (signal, interrupted_status()) {
                (SIGPIPE, None) if reader_has_left() => process::exit(0),
                (SIGINT | SIGTERM, None) => {
                    STATUS.store(128 + signal as u8, SeqCst);
                    CANCEL.request();
                    asked = Instant::now();
                    let _ = thread::Builder::new().spawn(move || cut_off_if_stuck(asked));
                }
                // `timeout` signals twice at once, which is not a user who insists.
                (SIGINT, Some(status)) if asked.elapsed() > GRACE => process::exit(status.into()),
                _ => {}
            }
        }
    });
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
