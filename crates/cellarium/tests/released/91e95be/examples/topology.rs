//! A grid whose edges are mirrors. Every engine and analysis works on it as it is.

use std::sync::Arc;

use cellarium::topology::Size;
use cellarium::{Automaton, Pattern, Point, Rule, Snapshot, Topology, World};

#[derive(Debug)]
struct Mirrors {
    side: u32,
}

impl Topology for Mirrors {
    fn suffix(&self) -> String {
        format!("mirrors{}", self.side)
    }

    fn size(&self) -> Size {
        Size::new(self.side, self.side)
    }

    fn glue(&self, outside: Point) -> Option<Point> {
        let twice = 2 * i64::from(self.side);
        let reflect = |at: i64| at.rem_euclid(twice).min((-1 - at).rem_euclid(twice));
        Some(Point::new(reflect(outside.x), reflect(outside.y)))
    }
}

#[test]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let automaton = Automaton::new(Rule::life(), Arc::new(Mirrors { side: 10 }));

    // One cell in a corner lives on: with its three reflections it is a block.
    let corner: Pattern = [(Point::new(-5, -5), 1)].into_iter().collect();
    let mut world = World::new(&Snapshot::new(automaton, corner.clone()), &Default::default())?;
    world.step(100)?;
    assert_eq!(world.pattern(), corner);
    println!("still there under {}", world.automaton());
    Ok(())
}
