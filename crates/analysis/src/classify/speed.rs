//! Speeds as the community writes them.

use cellarium_core::{Lattice, Point};
use num_integer::Integer;

use super::Direction;
use crate::flight::Velocity;
use crate::space;

/// The speed of what moves by `shift` in each `period`, as records give it.
pub fn speed(shift: Point, period: u64, lattice: Lattice) -> String {
    describe(Velocity::new(shift, period), lattice).0
}

/// The speed and the kind of direction, which are the same for all images of a velocity.
pub(super) fn describe(velocity: Velocity, lattice: Lattice) -> (String, Direction) {
    // A shift in lowest terms may be no whole number of steps, but twice as much is.
    let (long, short) = lattice.geometry().legs(space::scale(velocity.shift, 2));
    let common = long.gcd(&short).gcd(&(2 * velocity.period as i64));
    let [long, short, period] = [long, short, 2 * velocity.period as i64].map(|it| it / common);
    // Halfway between two of six axes, it takes a step along each for one across.
    let diagonal = if lattice.geometry().turns == 6 { 2 * short } else { short };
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
    (if period == 1 { cells } else { format!("{cells}/{period}") }, direction)
}

#[cfg(test)]
mod tests {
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
            (Lattice::Triangular, 2, 0, 4, "c/4", Direction::Orthogonal),
            (Lattice::Triangular, 0, 2, 7, "(2,1)c/7", Direction::Diagonal),
            (Lattice::Triangular, 5, 1, 8, "(3,1)c/8", Direction::Oblique),
            (Lattice::Line, 2, 0, 3, "2c/3", Direction::Orthogonal),
        ] {
            for turn in lattice.symmetries() {
                let velocity = Velocity::new(turn.apply_to_shift(Point::new(x, y)), period);
                assert_eq!(describe(velocity, lattice), (speed.into(), direction));
            }
        }
    }
}
