//! Runs the acorn until it has settled, and then for far longer.

use cellarium::{BigUint, Library, Overrides, World, engine};

#[test]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let acorn = Library::default().load("acorn", &Overrides::default())?.snapshot;
    let mut world = World::new(&acorn, &engine::Options::default())?;

    world.step(5206)?;
    assert_eq!(world.population(), BigUint::from(633u32));

    world.advance(&BigUint::from(10u32).pow(30))?;
    println!("{} cells at generation {}", world.population(), world.generation());
    Ok(())
}
