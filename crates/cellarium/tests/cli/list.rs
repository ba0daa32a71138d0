//! `cellarium list`, and that each built-in pattern is what it says.

use cellarium_analysis::{Kind, classify};
use cellarium_core::Snapshot;
use cellarium_engine::World;
use cellarium_io::{Library, Overrides};
use cellarium_notation::builtin;

use crate::sandbox::Sandbox;

#[test]
fn every_shelf_has_described_names() {
    for shelf in ["patterns", "rules", "scripts", "themes"] {
        let records = Sandbox::new().records(&format!("list {shelf}"));
        assert!(!records.is_empty(), "{shelf}");
        for record in records {
            assert!(["name", "description"].iter().all(|key| record[key] != ""), "{record}");
        }
    }
}

/// The sentence that a description should open with.
fn verdict(start: &Snapshot) -> String {
    let found = classify(start, &Default::default(), &Default::default()).unwrap();
    let (onset, speed) = (found.onset.unwrap_or(0), found.speed.unwrap_or_default());
    let period = found.period.map(|period| period.0).unwrap_or_default();
    match found.kind {
        Kind::Dies => format!("Dies at generation {onset}."),
        Kind::Gun => format!("Gun of period {period}."),
        Kind::Puffer => format!("Puffer of period {period} at {speed}."),
        Kind::Growing => "Keeps growing.".into(),
        _ if onset > 0 => format!("Settles at generation {onset}."),
        Kind::StillLife => "Still life.".into(),
        Kind::Oscillator => format!("Oscillator of period {period}."),
        Kind::Spaceship => format!("Spaceship of period {period} at {speed}."),
        other => format!("{other:?}"),
    }
}

/// The same, for a pattern that becomes two copies of itself in opposite corners.
fn replication(start: &Snapshot) -> String {
    let mut world = World::new(start, &Default::default()).unwrap();
    let parent = start.pattern.at_origin();
    let size = parent.bounds().unwrap();
    let period = (1..100).find(|_| {
        world.step(1).unwrap();
        let now = world.bounds().unwrap();
        let (x, y) = (now.right() - &now.x - size.right(), now.bottom() - &now.y - size.bottom());
        world.pattern().at_origin() == parent.union(&parent.shift(x, y))
    });
    format!("Replicator of period {}.", period.unwrap_or(0))
}

#[test]
#[ignore = "slow in an unoptimized build"]
fn every_pattern_is_what_its_description_says() {
    let listings = builtin::patterns();
    assert!(listings.len() >= 60);
    for listing in listings {
        let document = Library::default().load(listing.name.to_uppercase(), &Overrides::default());
        let start = document.unwrap().snapshot;
        assert_eq!(start.automaton.to_string(), listing.rule);
        let check =
            if listing.description.starts_with("Replicator") { replication } else { verdict };
        let found = check(&start);
        assert!(listing.description.starts_with(&found), "{}: {found}", listing.name);
    }
}
