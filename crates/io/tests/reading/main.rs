//! Rules and patterns, as the library's users see them.

mod pasted;
mod patterns;
mod refusals;
mod rule_files;
mod rules;

use cellarium_core::Automaton;
use cellarium_io::{Document, Entries, Library, Overrides};
use cellarium_notation::Result;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn automaton(rule: &str) -> Automaton {
    Library::default().automaton(rule, None).unwrap_or_else(|error| panic!("{error}"))
}

fn read_all(bytes: impl AsRef<[u8]>) -> Vec<Result<Document>> {
    let (library, overrides) = (Library::default(), Overrides::default());
    Entries::new(bytes.as_ref(), "file", None)
        .map(|entry| library.read(&entry?, &overrides))
        .collect()
}

/// The only pattern in a file.
#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Document {
    let text = String::from_utf8_lossy(bytes.as_ref());
    match &read_all(&bytes)[..] {
        [Ok(document)] => document.clone(),
        [Err(error)] => panic!("{text}\n{error}"),
        several => panic!("{text}\nhas {} entries", several.len()),
    }
}
