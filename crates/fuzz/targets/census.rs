//! A census file is refused or read, without a panic.

#![no_main]

use cellarium_search::census::Census;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Census::parse(bytes);
});
