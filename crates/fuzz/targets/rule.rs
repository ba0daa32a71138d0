//! A rule string is refused, or has a canonical name that reads back as itself.

#![no_main]

use cellarium_io::Library;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A rule that names a file would have the fuzzer read the disk.
    if std::path::Path::new(text.split(':').next().unwrap_or(text).trim()).exists() {
        return;
    }
    let library = Library::default();
    match library.automaton(text, None) {
        Ok(automaton) => {
            let name = automaton.to_string();
            let again = library.automaton(&name, None).expect("a canonical name is a rule");
            assert_eq!(again.to_string(), name);
        }
        Err(error) => assert!(!error.to_string().contains('\x1b')),
    }
});
