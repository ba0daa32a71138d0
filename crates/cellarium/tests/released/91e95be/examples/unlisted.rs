//! Uses what is public but missing from api.txt, since rustdoc's JSON does not describe it.

use cellarium::{BigInt, BigUint, Library, Point};

#[test]
fn methods_of_dyn_topology_and_the_big_integers() {
    let torus = Library::default().automaton("B3/S23:T4,4", None).unwrap();
    let cell: Option<Point> = torus.topology().resolve(Point::new(2, 0));
    assert_eq!(cell, Some(Point::new(-2, 0)));
    assert_eq!(BigInt::from(BigUint::from(2u8).pow(64)).to_string(), "18446744073709551616");
}
