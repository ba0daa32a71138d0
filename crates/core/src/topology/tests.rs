use std::num::NonZeroU32;

use super::*;

fn side(cells: u32) -> NonZeroU32 {
    NonZeroU32::new(cells).unwrap()
}

/// A grid and its suffix, with the cells that stand above (1, 0), left of (0, 1) and beyond the top-left corner.
type Case = (Box<dyn Topology>, &'static str, [(i64, i64); 3]);

fn grids() -> Vec<Case> {
    let (size, width, height) = (Size::new(6, 4), side(6), side(4));
    let klein = |twist, shifted| Box::new(KleinBottle::new(width, height, twist, shifted));
    vec![
        (Box::new(Torus::new(size)), "T6,4", [(1, 3), (5, 1), (5, 3)]),
        (Box::new(Torus::shifted(size, 2, 0).unwrap()), "T6+2,4", [(5, 3), (5, 1), (3, 3)]),
        (Box::new(Torus::shifted(size, 0, -1).unwrap()), "T6,4-1", [(1, 3), (5, 2), (5, 0)]),
        (klein(Twist::TopAndBottom, false), "K6*,4", [(4, 3), (5, 1), (0, 3)]),
        (klein(Twist::LeftAndRight, true), "K6,4*+1", [(1, 3), (5, 1), (5, 3)]),
        (Box::new(CrossSurface::new(width, height)), "C6,4", [(4, 3), (5, 2), (0, 0)]),
        (Box::new(Sphere::new(width)), "S6", [(0, 1), (1, 0), (0, 0)]),
    ]
}

#[test]
fn edges_are_glued_as_named() {
    for (grid, suffix, cells) in grids() {
        assert_eq!(grid.suffix(), suffix);
        for ((x, y), cell) in [(1, -1), (-1, 1), (-1, -1)].into_iter().zip(cells) {
            assert_eq!(grid.glue(Point::new(x, y)), Some(Point::new(cell.0, cell.1)), "{suffix}");
        }
    }
}

#[test]
fn seams_are_mutual_at_any_range() {
    for (grid, suffix, _) in grids() {
        for range in [1, 2, 7] {
            let around = |cell: Point| {
                let square = Rect::new(cell.x, cell.y, 1, 1).grow(range);
                square.points().filter_map(|point| grid.resolve(point)).collect::<Vec<_>>()
            };
            for cell in grid.size().rect().points() {
                assert!(
                    around(cell).iter().all(|&other| around(other).contains(&cell)),
                    "{suffix}"
                );
            }
        }
    }
}
