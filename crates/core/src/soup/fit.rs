//! Most soups are made for squares. This is what they mean on other lattices.

use super::{Density, Recipe, Size, SoupError, Symmetry};
use crate::rule::Period;
use crate::{Lattice, Point, Rule, Transform};

/// The sides of a sample soup, which is too large to be symmetric by chance.
const SAMPLE_SIDE: u32 = 12;

/// The size and symmetry that stand for the given ones on a lattice. On a line, that is one row of as
/// many cells, which a mirror reverses.
pub fn fit(
    lattice: Lattice,
    size: Size,
    symmetry: Symmetry,
) -> Result<(Size, Symmetry), SoupError> {
    if lattice.geometry().dimensions > 1 {
        return Ok((size, symmetry));
    }
    // D2 mirrors top and bottom, which does nothing to a row. D4 mirrors its ends as well.
    let of_row = match symmetry.to_string().as_str() {
        "C1" => "C1",
        "D2_+1" | "D4_+1" => "D4_+1",
        "D2_+2" | "D4_+2" => "D4_+2",
        _ => return Err(SoupError::NotOfLine(symmetry)),
    };
    Ok((Size { width: size.width * size.height, height: 1 }, of_row.parse()?))
}

impl Recipe {
    /// A warning, if the cells or the blocks of `rule` lack the symmetry that these soups are to have.
    pub fn lost_symmetry(&self, rule: &Rule) -> Option<String> {
        if rule.lattice().geometry().dimensions == 1 {
            return None;
        }
        if self.is_symmetric_under(rule) {
            let name = self.symmetry.to_string();
            let rotations =
                [("D6_1", "C3_1"), ("D12", "C6")].into_iter().find(|it| it.0 == name)?.1;
            return Some(format!(
                "soups of {name} are lifelib's, which have only the rotations of {rotations}; those of D6_1o have mirrors too"
            ));
        }
        let is_kept = |&symmetry: &Symmetry| {
            Recipe::new(self.size, &Density::default(), symmetry, 2)
                .is_ok_and(|it| it.is_symmetric_under(rule))
        };
        // Sizes and gutters add no symmetry of their own.
        let all =
            Symmetry::all().filter(|it| it.shape().size.is_none() && it.shape().overlap[1] >= 0);
        let kept: Vec<String> = all.filter(is_kept).map(|it| it.to_string()).collect();
        Some(format!(
            "under {}, soups of symmetry {} do not stay symmetric; those of {} do",
            rule.name(),
            self.symmetry,
            kept.join(", ")
        ))
    }

    fn is_symmetric_under(&self, rule: &Rule) -> bool {
        let shape = self.symmetry.shape();
        if shape.skew > 0 {
            // A skewed gutter is no symmetry, and can last only where a straight one is.
            let symmetry = "D2_+1_gO1s0".parse().expect("that is a symmetry");
            return Recipe { symmetry, ..self.clone() }.is_symmetric_under(rule);
        }
        let own = if shape.hub.is_some() { Lattice::Hex } else { Lattice::Square };
        self.order(&rule.lattice_symmetries(), rule.period())
            == self.order(&own.symmetries(), Period::ONE)
    }

    /// How many of a `group` map a soup onto itself, with a shift that the `period` allows.
    fn order(&self, group: &[Transform], period: Period) -> usize {
        let [width, height] =
            [self.size.width, self.size.height].map(|side| SAMPLE_SIDE + side % 2);
        let mut cells = Vec::new();
        let sample = Recipe {
            size: Size { width, height },
            ends: vec![1 << 15],
            is_half: true,
            ..self.clone()
        };
        sample
            .cells(b"sample", |at, _| cells.push(at))
            .expect("only a tall soup can be interrupted");
        let image = |turn: Transform| {
            let mut image: Vec<Point> = cells.iter().map(|&at| turn.apply(at)).collect();
            image.sort_unstable();
            image.dedup();
            image
        };
        let soup = image(Transform::IDENTITY);
        let is_same = |image: &Vec<Point>| {
            let shift = soup[0] - image[0];
            period.allows(shift, 0)
                && image.iter().zip(&soup).all(|(&from, &to)| from + shift == to)
        };
        group.iter().map(|&turn| image(turn)).filter(is_same).count()
    }
}
