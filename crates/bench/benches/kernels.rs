//! Each kernel's rate on a torus that stays in the cache, while a soup is still too young to sleep.
//!
//! Unlike a bare kernel's, these rates include filling rims and detecting changes.

use cellarium::engine::{EngineKind, Options};
use cellarium::{Library, Overrides, World};
use criterion::{Criterion, Throughput};

const SIDE: u64 = 448;
const GENERATIONS: u64 = 24;

/// A kernel, and a rule that runs on it.
const KERNELS: &[(&str, &str)] = &[
    ("life", "B3/S23"),
    ("counts", "B34/S34"),
    ("hex", "B245/S3H"),
    ("von-neumann", "B13/S012V"),
    ("table", "B34-j/S34-a"),
    ("decay", "345/2/4"),
    ("range-2", "R2,C0,S5-9,B7-8"),
    ("range-10", "R10,C0,M1,S123..212,B123..170,NM"),
    ("diamond", "R5,C0,M0,S16..28,B16..22,NN"),
    ("diagram", "Immigration"),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("kernels");
    group.throughput(Throughput::Elements(SIDE * SIDE * GENERATIONS));
    let mut options = Options::default();
    options.engine = EngineKind::Tiles;

    for &(kernel, rule) in KERNELS {
        let overrides = Overrides::new(Some(rule.into()), Some(format!("torus:{SIDE}x{SIDE}")));
        let soup = Library::default().load(format!("soup:{SIDE}x{SIDE}:1:0.4"), &overrides)?;
        let fresh = || World::new(&soup.snapshot, &options).expect("the soup fits its torus");
        group.bench_function(kernel, |bencher| {
            let step = |world: &mut World| world.step(GENERATIONS).expect("nothing stops a step");
            bencher.iter_batched_ref(fresh, step, criterion::BatchSize::NumIterations(4));
        });
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
