//! Stopping work early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A request to stop, which long work polls. Clones share the request.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    requested: Arc<AtomicBool>,
    deadline: Option<Instant>,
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
        Cancel { requested: self.requested.clone(), deadline }
    }

    /// Fails if the work should stop.
    #[inline]
    pub fn check(&self) -> Result<(), Canceled> {
        if self.requested.load(Ordering::Relaxed) {
            Err(Canceled::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Canceled::OutOfTime)
        } else {
            Ok(())
        }
    }
}
