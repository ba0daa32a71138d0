//! The real hand-overs, under a clock that gives each engine a steady pace.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cellarium_core::{Automaton, Cancel, Point, Snapshot};

use cellarium_engine::internals::Clock;
use cellarium_engine::internals::EngineSwitch;
use cellarium_engine::{EngineKind, Options};

/// The seconds that `tiles` takes for a generation.
const TILES_PACE: f64 = 1e-5;

#[derive(Clone)]
struct Paces {
    hashlife: f64,
    total: Arc<Mutex<f64>>,
}

impl Clock for Paces {
    fn since(&self, _: Instant, engine: EngineKind, generations: f64) -> Duration {
        let time =
            generations * if engine == EngineKind::Tiles { TILES_PACE } else { self.hashlife };
        *self.total.lock().unwrap() += time;
        Duration::from_secs_f64(time)
    }

    fn limit(&self, cancel: &Cancel, time: Duration, generations: f64) -> Cancel {
        if generations * self.hashlife <= time.as_secs_f64() {
            return cancel.clone();
        }
        *self.total.lock().unwrap() += time.as_secs_f64();
        cancel.after(Duration::ZERO)
    }
}

#[test]
fn the_race_costs_little_more_than_its_winner_and_changes_no_cell() {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (Point::new(x, y), 1));
    let start = Snapshot::new(Automaton::default(), glider.into_iter().collect());
    for generations in [1_000u32, 100_000, 1_000_000] {
        for hashlife in [1e-3, 2e-5, 5e-6, 1e-8] {
            let clock = Paces { hashlife, total: Arc::default() };
            let mut switch =
                EngineSwitch::new(&start, &Options::default(), Box::new(clock.clone())).unwrap();
            switch.advance(&generations.into(), &mut |_| {}).unwrap();
            assert_eq!(
                switch.snapshot().pattern,
                start.pattern.shift(generations / 4, generations / 4)
            );

            let (taken, best) =
                (*clock.total.lock().unwrap(), f64::from(generations) * hashlife.min(TILES_PACE));
            assert!(taken < 1.5 * best + 0.02, "{generations} at {hashlife}: {taken}");
            if generations > 1_000 && hashlife < TILES_PACE {
                assert_eq!(switch.engine().kind(), EngineKind::Hashlife);
            }
        }
    }
}
