//! A rule from a closure, a census of it, and a sweep.

use cellarium::search::{Error, census, sweep};
use cellarium::{Lattice, Point, Rect, Rule};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let around = Rect::new(-1, -1, 3, 3).points().filter(|&at| at != Point::ORIGIN);
    let rule = Rule::from_fn("Mine", 2, Lattice::Square, &Vec::from_iter(around), |cell, near| {
        let count: u8 = near.iter().sum();
        u8::from(count == 3 || count == 2 && cell == 1 || count == 6 && cell == 0)
    })?;
    let (library, engine) = (cellarium::library([]), Default::default());
    assert_eq!(&rule, library.automaton("HighLife", None)?.rule());

    let mut options = census::Options::default();
    options.soups = 100;
    let mut search = census::Search::open(&rule.clone().into(), &options)?;
    search.run(&engine, |_| Ok(()))?;
    assert_eq!(search.census().records()[0].name, Some("block"));

    let mut options = sweep::Options::default();
    (options.automata, options.rules) = (vec![rule.into()], vec!["Seeds".into()]);
    let mut findings = Vec::new();
    sweep::Sweep::new(&library, &options)?.run(&engine, |record, _| {
        findings.push(record.finding());
        Ok::<(), Error>(())
    })?;
    assert_eq!(findings, ["stable", "explosive"]);
    Ok(())
}
