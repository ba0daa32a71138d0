//! A CSV or NumPy file is refused, or gives cells that survive being saved as NumPy and read again.

#![no_main]

use cellarium_io::{Document, Entries, Library, Overrides};
use cellarium_notation::pattern::Format;

fn read(bytes: &[u8]) -> Option<Document> {
    let entry = Entries::new(bytes, "input.csv", None).next()?.ok()?;
    LIBRARY.with(|library| library.read(&entry, &Overrides::new(Some("/2/256".into()), None)).ok())
}

thread_local!(static LIBRARY: Library = Library::default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(document) = read(bytes) else { return };
    let (before, mut saved) = (&document.snapshot.pattern, Vec::new());
    let is_small = before.bounds().is_some_and(|it| it.width * it.height < 10_000u32.into());
    if is_small && document.write(Format::Npy, &mut saved).is_ok() {
        let after = read(&saved).expect("it was written").snapshot.pattern;
        assert_eq!(after.counts(256)[1..], before.counts(256)[1..]);
    }
});
