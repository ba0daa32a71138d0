//! The real hand-overs, under a clock that gives each engine a pace.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cellarium_core::{Automaton, Cancel, Point, Snapshot};
use cellarium_engine::internals::{Clock, EngineSwitch};
use cellarium_engine::{EngineKind, Options};

/// The seconds that `tiles` takes for a generation.
const TILES_PACE: f64 = 1e-5;

/// `hashlife` takes the time to learn first, and then its pace. No time that it puts into a leap is lost.
#[derive(Clone)]
struct Paces {
    hashlife: f64,
    times: Arc<Mutex<Times>>,
}

#[derive(Default)]
struct Times {
    total: f64,
    unlearned: f64,
    /// What has gone into the present leap, and what the last attempt at it took.
    put_in: f64,
    attempt: f64,
}

impl Clock for Paces {
    fn since(&self, _: Instant, engine: EngineKind, generations: f64) -> Duration {
        let mut times = self.times.lock().unwrap();
        let time =
            if engine == EngineKind::Tiles { generations * TILES_PACE } else { times.attempt };
        times.total += time;
        Duration::from_secs_f64(time)
    }

    fn limit(&self, cancel: &Cancel, time: Duration, generations: f64) -> Cancel {
        let mut times = self.times.lock().unwrap();
        let needed = (times.unlearned + generations * self.hashlife - times.put_in).max(0.0);
        times.attempt = needed.min(time.as_secs_f64());
        if needed <= times.attempt {
            (times.unlearned, times.put_in) = (0.0, 0.0);
            return cancel.clone();
        }
        times.put_in += times.attempt;
        cancel.after(Duration::ZERO)
    }
}

#[test]
fn the_race_keeps_within_its_stated_bounds_and_changes_no_cell() {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (Point::new(x, y), 1));
    let start = Snapshot::new(Automaton::default(), glider.into_iter().collect());
    for (steps, step) in [(1, 1_000u32), (1, 100_000), (1, 1_000_000), (200, 2_048)] {
        for (learning, hashlife) in [
            (0.0, 1e-3),
            (0.0, 2e-5),
            (0.0, 5e-6),
            (0.0, 1e-8),
            (0.1, 1e-8),
            (0.7, 1e-8),
            (4.0, 1e-8),
        ] {
            let times = Arc::new(Mutex::new(Times { unlearned: learning, ..Times::default() }));
            let clock = Paces { hashlife, times: times.clone() };
            let mut switch =
                EngineSwitch::new(&start, &Options::default(), Box::new(clock)).unwrap();
            (0..steps).for_each(|_| switch.advance(&step.into(), &mut |_| {}).unwrap());
            let generations = steps * step;
            assert_eq!(
                switch.snapshot().pattern,
                start.pattern.shift(generations / 4, generations / 4)
            );

            let on_tiles = f64::from(generations) * TILES_PACE;
            let on_hashlife = learning + f64::from(generations) * hashlife;
            let bound = match on_hashlife / on_tiles {
                _ if steps > 1 => (2.0 * on_tiles).min(3.0 * on_hashlife),
                ..0.4 => 1.5 * on_hashlife,
                _ => 1.55 * on_tiles,
            };
            let taken = times.lock().unwrap().total;
            assert!(taken < bound + 0.02, "{steps} x {step} at {learning} + {hashlife}: {taken}");
        }
    }
}
