//! A rule file is refused, or gives a rule that has an answer for any neighborhood.

#![no_main]

use std::io::Read;

use cellarium_io::{Entries, Library, Overrides};
use cellarium_notation::rule::file::icons;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = b"x = 1, y = 1\no!\n@RULE Fuzz\n".chain(bytes);
    let Some(Ok(entry)) = Entries::new(file, "input", None).next() else { return };
    let Ok(document) = Library::default().read(&entry, &Overrides::default()) else { return };
    let rule = document.snapshot.automaton.rule();
    for icons in rule.icons().map(icons::read).unwrap_or_default() {
        assert_eq!(icons.icon(255).len(), icons.side * icons.side);
    }
    let transition = &rule.definition().transitions[0];
    for cells in bytes.chunks_exact(transition.offsets().len()) {
        let cells: Vec<u8> =
            cells.iter().map(|&b| (usize::from(b) % rule.states()) as u8).collect();
        let next = transition.next(rule.states(), &cells).expect("a table always answers");
        assert!(usize::from(next) < rule.states());
    }
});
