//! Builds a pattern from cells, and asks what it is under two rules.

use cellarium::analysis::Kind;
use cellarium::{Library, Pattern, Point, Snapshot, classify};

#[test]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let pattern: Pattern = cells.into_iter().map(|(x, y)| (Point::new(x, y), 1)).collect();

    for (rule, kind) in [("HighLife", Kind::Spaceship), ("B3/S23:T8,8", Kind::Oscillator)] {
        let start = Snapshot::new(Library::default().automaton(rule, None)?, pattern.clone());
        let record = classify(&start, &Default::default(), &Default::default())?;
        assert_eq!(record.kind, kind);
        println!("{rule}: {kind:?} of period {}", record.period.unwrap_or_default());
    }
    Ok(())
}
