//! Spare maps belong to the whole process, so they are tested in one of their own, step by step.

#![cfg(target_os = "linux")]

use cellarium_core::ledger;
use cellarium_engine::free_spares;
use cellarium_engine::internals::Mapped;

const MB: usize = 1 << 20;

/// Spares may take up to 128 MB of it, and all maps 1,792 MB.
const LIMIT: usize = 2048 * MB;

fn map(megabytes: usize) -> Mapped {
    Mapped::new(megabytes * MB).unwrap()
}

/// The megabytes that are mapped. The ledger shows only how much room is left.
fn taken() -> usize {
    let usable = LIMIT / 8 * 7;
    (0..).find(|taken| ledger::has_room(usable - taken * MB)).unwrap()
}

#[test]
fn spares() {
    none_is_kept_without_a_limit();
    for step in [
        the_smallest_that_fits_is_lent,
        they_give_way_to_a_map_that_needs_the_room,
        they_take_at_most_a_sixteenth,
        every_loan_ends,
        nothing_shows_of_what_an_earlier_map_held,
    ] {
        step();
        free_spares();
        assert_eq!(taken(), 0);
    }
}

fn none_is_kept_without_a_limit() {
    drop(map(8));
    ledger::set_limit(LIMIT);
    assert_eq!(taken(), 0);
}

fn the_smallest_that_fits_is_lent() {
    drop([map(16), map(8), map(4)]);
    let borrower = map(6);
    assert_eq!(taken(), 28);
    free_spares();
    assert_eq!(taken(), 8);
    borrower.free();
    assert_eq!(taken(), 0);
}

fn they_give_way_to_a_map_that_needs_the_room() {
    drop(map(64));
    assert_eq!(taken(), 64);
    let _large = map(1780);
    assert_eq!(taken(), 1780);
}

fn they_take_at_most_a_sixteenth() {
    drop([map(100), map(100), map(100)]);
    assert!((2..=LIMIT / 16 / MB).contains(&taken()), "{}", taken());
}

/// Loans that stayed on the books would soon leave no room for a spare.
fn every_loan_ends() {
    for _ in 0..8 {
        drop(map(64));
        assert_eq!(taken(), 64);
        let mut borrower = map(2);
        borrower.resize(MB).unwrap();
        assert_eq!(taken(), 1);
    }
}

fn nothing_shows_of_what_an_earlier_map_held() {
    for sizes in [[8, 12, 4], [2, 6, 18], [4, 2, 10], [24, 24, 26]] {
        let (mut mapped, mut written) = (map(2), 0);
        for bytes in sizes.map(|megabytes| megabytes * MB) {
            mapped.resize(bytes).unwrap();
            let mut expected = vec![7; written];
            expected.resize(bytes, 0);
            assert!(*mapped == expected, "{sizes:?} at {bytes}");
            mapped.fill(7);
            written = bytes;
        }
    }
}
