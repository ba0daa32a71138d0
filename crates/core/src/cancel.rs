//! Stopping work early.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Reading a thread's CPU time is a system call, so a reading is used again for this long. A limit
/// on CPU time may be short by as much.
const READING_LIFETIME: Duration = Duration::from_millis(10);

thread_local! {
    /// The request that [`Cancel::govern`] has put in force.
    static IN_FORCE: RefCell<Option<Cancel>> = const { RefCell::new(None) };
    /// When this thread's CPU time was last read, and what it was.
    static LAST_READING: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
}

/// A request to stop, which long work polls. Clones share the request.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    requested: Arc<AtomicBool>,
    deadline: Option<Instant>,
    /// The CPU time of the polling thread at which to stop.
    cpu_deadline: Option<Duration>,
}

/// Why work stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Canceled {
    /// [`Cancel::request`] was called, as Ctrl-C does.
    #[error("interrupted")]
    Interrupted,
    /// The time given to [`Cancel::after`] has passed.
    #[error("out of time")]
    OutOfTime,
}

impl Cancel {
    /// Asks all work that holds this or a clone of it to stop.
    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    /// Withdraws the request, so that a prompt can go on after Ctrl-C.
    pub fn withdraw(&self) {
        self.requested.store(false, Ordering::Relaxed);
    }

    /// A clone that also stops once `time` has passed.
    pub fn after(&self, time: Duration) -> Cancel {
        let deadline = Instant::now().checked_add(time).into_iter().chain(self.deadline).min();
        Cancel { deadline, ..self.clone() }
    }

    /// A clone that also stops once this thread has had `time` more of the processor, however
    /// busy the machine is. It must be polled on this thread only.
    #[doc(hidden)]
    pub fn after_cpu_time(&self, time: Duration) -> Cancel {
        let end = cpu_time() + time;
        Cancel {
            cpu_deadline: Some(self.cpu_deadline.map_or(end, |old| old.min(end))),
            ..self.clone()
        }
    }

    /// Fails if the work should stop.
    #[inline]
    pub fn check(&self) -> Result<(), Canceled> {
        if self.requested.load(Ordering::Relaxed) {
            Err(Canceled::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.cpu_deadline.is_some_and(|deadline| cpu_time() >= deadline)
        {
            Err(Canceled::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// Does `work` with this request in force on this thread. Code that is handed no request, such
    /// as a file's reader or a plugin, polls that one. It reports a stop as an error of its own
    /// kind, so after a failure [`check`](Cancel::check) tells whether that was the cause.
    #[doc(hidden)]
    pub fn govern<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Cancel>);
        impl Drop for Restore {
            fn drop(&mut self) {
                IN_FORCE.set(self.0.take());
            }
        }
        let _outer = Restore(IN_FORCE.replace(Some(self.clone())));
        work()
    }

    /// The request that is in force on this thread; if there is none, one that is never made.
    #[doc(hidden)]
    pub fn in_force() -> Cancel {
        IN_FORCE.with_borrow(|cancel| cancel.clone().unwrap_or_default())
    }

    /// Checks the request that is in force on this thread.
    #[doc(hidden)]
    pub fn poll() -> Result<(), Canceled> {
        IN_FORCE.with_borrow(|cancel| cancel.as_ref().map_or(Ok(()), Cancel::check))
    }
}

/// The CPU time that this thread has had.
fn cpu_time() -> Duration {
    let now = Instant::now();
    match LAST_READING.get() {
        Some((then, reading)) if now - then < READING_LIFETIME => reading,
        _ => {
            let reading = ThreadTime::now().as_duration();
            LAST_READING.set(Some((now, reading)));
            reading
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_costs_no_cpu_time() {
        let cancel = Cancel::default().after_cpu_time(Duration::from_millis(100));
        std::thread::sleep(Duration::from_millis(200));
        assert_eq!(cancel.check(), Ok(()));
        while cancel.check().is_ok() {}
        assert_eq!(cancel.check(), Err(Canceled::OutOfTime));
    }

    #[test]
    fn a_request_is_in_force_only_within_its_work() {
        let requested = Cancel::default();
        requested.request();
        requested.govern(|| {
            assert_eq!(Cancel::default().govern(Cancel::poll), Ok(()));
            assert_eq!(Cancel::poll(), Err(Canceled::Interrupted));
        });
        assert_eq!(Cancel::poll(), Ok(()));
    }
}
