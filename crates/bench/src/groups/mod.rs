//! The workloads. Each group is a file and a line in the list below.

mod auto;
mod census;
mod classify;
mod collections;
mod families;
mod hunt;
mod jumps;
mod lua;
mod models;
mod render;
mod samples;
mod scaling;
mod stepping;

use std::path::Path;

use crate::job::Job;
use crate::{Bench, Result};

type Group = fn(&mut Bench) -> Result;

pub const ALL: &[(&str, Group)] = &[
    ("stepping", stepping::run),
    ("families", families::run),
    ("jumps", jumps::run),
    ("auto", auto::run),
    ("collections", collections::run),
    ("samples", samples::run),
    ("scaling", scaling::run),
    ("census", census::run),
    ("hunt", hunt::run),
    ("classify", classify::run),
    ("render", render::run),
    ("lua", lua::run),
    ("models", models::run),
];

/// `cellarium run` on a file.
fn run_file(bench: &Bench, file: &Path, generations: u64) -> Job {
    bench.cellarium(&format!("run --format json -g {generations}")).arg(file)
}

/// The same with one thread.
fn advance(bench: &Bench, file: &Path, generations: u64) -> Job {
    run_file(bench, file, generations).threads(1)
}
