//! A file is refused, or gives patterns that survive being saved and read again.

#![no_main]

use cellarium_io::{Document, Entries, Library, Overrides};
use cellarium_notation::Result;
use cellarium_notation::pattern::Format;

fn read(library: &Library, bytes: &[u8]) -> Vec<Result<Document>> {
    let entries = Entries::new(bytes, "input", None);
    entries.map(|entry| library.read(&entry?, &Overrides::default())).collect()
}

thread_local!(static LIBRARY: Library = Library::default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Runs of millions of cells are legal but slow, and would starve the search.
    if bytes.split(|byte| !byte.is_ascii_digit()).any(|digits| (5..9).contains(&digits.len())) {
        return;
    }
    let library = LIBRARY.with(Library::clone);
    for document in read(&library, bytes).into_iter().flatten() {
        let before = &document.snapshot;
        for format in [Format::Rle, Format::Macrocell] {
            let mut text = Vec::new();
            let is_small = before.pattern.population() < 2000u32.into();
            if is_small && document.write(format, &mut text).is_ok_and(|lost| lost.is_empty()) {
                let after = read(&library, &text).remove(0).expect("it was written").snapshot;
                assert_eq!(after.automaton.to_string(), before.automaton.to_string());
                assert_eq!(
                    (&after.pattern, &after.generation),
                    (&before.pattern, &before.generation)
                );
            }
        }
    }
});
