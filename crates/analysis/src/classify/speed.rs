//! Speeds as the community writes them.

use cellarium_core::Lattice;

use super::Direction;
use crate::flight::Velocity;

/// The speed and the kind of direction, which are the same for all images of a velocity.
pub(super) fn describe(velocity: Velocity, lattice: Lattice) -> (String, Direction) {
    let (long, short) = lattice.geometry().legs(velocity.shift);
    // Halfway between two axes, a sheared lattice takes a step along each for one across.
    let diagonal = (1 + lattice.geometry().shear) * short;
    let direction = match short {
        0 => Direction::Orthogonal,
        _ if long == diagonal => Direction::Diagonal,
        _ => Direction::Oblique,
    };
    let cells = match long {
        _ if short != 0 && short != long => format!("({long},{short})c"),
        1 => "c".into(),
        _ => format!("{long}c"),
    };
    (if velocity.period == 1 { cells } else { format!("{cells}/{}", velocity.period) }, direction)
}

#[cfg(test)]
mod tests {
    use cellarium_core::Point;

    use super::*;

    #[test]
    fn every_image_has_the_same_speed() {
        for (lattice, x, y, period, speed, direction) in [
            (Lattice::Square, 2, 0, 4, "c/2", Direction::Orthogonal),
            (Lattice::Square, 3, 0, 3, "c", Direction::Orthogonal),
            (Lattice::Square, 2, 2, 5, "2c/5", Direction::Diagonal),
            (Lattice::Square, 4, 2, 12, "(2,1)c/6", Direction::Oblique),
            (Lattice::Hex, 2, 2, 10, "c/5", Direction::Orthogonal),
            (Lattice::Hex, 1, -1, 7, "(2,1)c/7", Direction::Diagonal),
            (Lattice::Hex, 3, 2, 7, "(3,1)c/7", Direction::Oblique),
        ] {
            for turn in lattice.symmetries() {
                let velocity = Velocity::new(turn.apply(Point::new(x, y)), period);
                assert_eq!(describe(velocity, lattice), (speed.into(), direction));
            }
        }
    }
}
