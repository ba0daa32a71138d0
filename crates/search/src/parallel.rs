//! A parallel map that keeps the order of its items and holds only a few at a time.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::thread::Builder;
use std::time::{Duration, Instant};

use cellarium_engine::Options;

/// Batches grow until they take this long, which makes handing them over cheap.
const BATCH_TIME: Duration = Duration::from_millis(2);

/// The most items in a batch.
const MAX_BATCH: usize = 64;

/// How many batches each thread may finish while an earlier one is still at work.
const LEAD: usize = 32;

/// Gives `sink` the result of `work` on each item, in order, on the calling thread. Each of the
/// threads works with a state of its own. The first error from `sink` ends the work.
pub(crate) fn ordered<T, S: Default, R: Send, E>(
    items: impl Iterator<Item = T> + Send,
    &Options { threads, ref cancel, .. }: &Options,
    work: impl Fn(&mut S, T) -> R + Sync,
    mut sink: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let work = |state: &mut S, item| cancel.govern(|| work(state, item));
    let items = Mutex::new(items.fuse());
    // A batch's place in the queue is taken together with its items, so the queue is in order.
    let worker = |queue: SyncSender<Receiver<Vec<R>>>| {
        let (mut state, mut size) = (S::default(), 1);
        while let Ok(mut items) = items.lock() {
            let start = Instant::now();
            let is_quick = || start.elapsed() < BATCH_TIME;
            let mut batch = Vec::with_capacity(size);
            while batch.is_empty() || batch.len() < size && is_quick() {
                let Some(item) = cancel.govern(|| items.next()) else { break };
                batch.push(item);
            }
            let (results, place) = sync_channel(1);
            if batch.is_empty() || queue.send(place).is_err() {
                return;
            }
            drop(items);
            let _ = results.send(batch.into_iter().map(|item| work(&mut state, item)).collect());
            size = if is_quick() { MAX_BATCH.min(2 * size) } else { size.div_ceil(2) };
        }
    };
    std::thread::scope(|scope| {
        let (queue, places) = sync_channel(LEAD * threads);
        let start = |queue| Builder::new().spawn_scoped(scope, || worker(queue)).ok();
        let queues = std::iter::repeat_n(queue, if threads > 1 { threads } else { 0 });
        // If the system has no threads to give, the work is done without them.
        if queues.filter_map(start).count() == 0 {
            let mut state = S::default();
            let mut items = items.lock().unwrap_or_else(PoisonError::into_inner);
            return items.try_for_each(|item| sink(work(&mut state, item)));
        }
        // A batch is missing only if its thread has panicked, which the scope passes on.
        places.into_iter().map_while(|place| place.recv().ok()).flatten().try_for_each(sink)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_order_and_stops_at_an_error() {
        for threads in [1, 3] {
            let (mut seen, mut options) = (Vec::new(), Options::default());
            options.threads = threads;
            let sink = |square: u64| {
                seen.push(square);
                if seen.len() == 5000 { Err("enough") } else { Ok(()) }
            };
            assert_eq!(ordered(0.., &options, |(), n: u64| n * n, sink), Err("enough"));
            assert!(seen.into_iter().eq((0..5000).map(|n| n * n)));
        }
    }
}
