//! Seeded random soups, the same as apgsearch's.
//!
//! A soup's cells come from the SHA-256 of its seed. Soup n of a census has the census's seed
//! followed by n in decimal, so `soup:16x16:bench42` is soup 42 of `--seed bench`.

mod density;
mod fit;
mod symmetry;

use std::fmt;
use std::str::FromStr;

pub use density::Density;
pub use fit::fit;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use symmetry::Part::{All, Lower, Upper};
pub use symmetry::Symmetry;
use symmetry::{FLIP_X, FLIP_Y, Hub, Piece, SWAP, Shape};

use crate::pattern::{PatternBuilder, set_bits};
use crate::rule::Family;
use crate::{Cancel, Canceled, Lattice, Pattern, Point, Rect, Rule, State};

/// The most cells that the random part of a soup may cover.
pub const MAX_SOUP_AREA: u64 = 1 << 30;

/// Why there is no such soup.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum SoupError {
    #[error("`{0}` is no soup; write soup:WxH[:SEED[:DENSITY[:SYMMETRY]]], like soup:16x16:abc")]
    Malformed(String),
    #[error("`{0}` is no soup size; write it like 16x16, with sides of at least 1")]
    Size(String),
    #[error("a soup of {0} cells is too large; the limit is {MAX_SOUP_AREA} cells")]
    TooLarge(Size),
    #[error(
        "`{0}` is no density; use a fraction from 0 to 1, like 0.375 or 37.5%, or one for each state from 1 up, like 0.3,0.2, or `all`"
    )]
    Density(String),
    #[error("the shares in the density {0} add up to more than 1")]
    Overfull(String),
    #[error("the density {0} has too many shares: the first is that of state 1, and the rule's last state is {last}", last = .1 - 1)]
    TooManyShares(String, usize),
    #[error("`{0}` is no soup symmetry; use one of {names}", names = Symmetry::names())]
    Symmetry(String),
    #[error("symmetry {0} needs a square soup, not {1}")]
    NotSquare(Symmetry, Size),
    #[error("this symmetry is a soup size already; use C1 with size {0}")]
    TwoSizes(Size),
    #[error(transparent)]
    Canceled(#[from] Canceled),
    #[error("a line has no symmetry {0}; use C1, D2_+1 or D2_+2")]
    NotOfLine(Symmetry),
}

/// The sides of a soup's random part, written `16x16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// A square with sides of 32 cells.
    pub const LARGE: Size = Size { width: 32, height: 32 };

    /// The size of a grid, if it is finite and not too large for a soup.
    #[doc(hidden)]
    pub fn of_grid(grid: crate::topology::Size) -> Option<Result<Size, SoupError>> {
        Some(format!("{}x{}", grid.width?, grid.height?).parse())
    }

    /// The number of cells covered.
    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

impl Default for Size {
    fn default() -> Size {
        Size { width: 16, height: 16 }
    }
}

impl FromStr for Size {
    type Err = SoupError;

    fn from_str(text: &str) -> Result<Size, SoupError> {
        let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let (width, height) =
            side(width).zip(side(height)).ok_or_else(|| SoupError::Size(text.into()))?;
        let size = Size { width, height };
        if size.area() > MAX_SOUP_AREA { Err(SoupError::TooLarge(size)) } else { Ok(size) }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

macro_rules! serialize_as_text {
    ($($name:ty),*) => {$(
        impl TryFrom<String> for $name {
            type Error = SoupError;
            fn try_from(text: String) -> Result<$name, SoupError> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> String {
                value.to_string()
            }
        }
    )*};
}

serialize_as_text!(Size, Symmetry);

/// A kind of soup: everything but the seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    size: Size,
    density: Density,
    /// For each state from 1 up, the first 16-bit draw that is past its share.
    ends: Vec<u32>,
    /// Whether just half of the cells are in state 1, so that each takes only one random bit.
    is_half: bool,
    symmetry: Symmetry,
}

impl Recipe {
    /// Soups that copy a random rectangle of `size`, for a rule of so many `states`.
    pub fn new(
        size: Size,
        density: &Density,
        symmetry: Symmetry,
        states: usize,
    ) -> Result<Recipe, SoupError> {
        let needs_square = |&(part, turn, ..): &Piece| part != All || turn & SWAP != 0;
        let shares = density.shares(states)?;
        let end = |total: &mut f64, share: &f64| {
            *total += share;
            Some((*total * 65536.0).round() as u32)
        };
        let (ends, is_half) = (shares.iter().scan(0.0, end).collect(), shares == [0.5]);
        let shape = symmetry.shape();
        if shape.size.is_some() && size != Size::default() {
            Err(SoupError::TwoSizes(size))
        } else if let Some((width, height)) = shape.size {
            Recipe::new(Size { width, height }, density, symmetry.without_size(), states)
        } else if size.area() * symmetry.scale().pow(2) as u64 > MAX_SOUP_AREA {
            let [width, height] =
                [size.width, size.height].map(|side| side.saturating_mul(symmetry.scale() as u32));
            Err(SoupError::TooLarge(Size { width, height }))
        } else if size.width != size.height
            && (shape.hub.is_some() || shape.pieces.iter().any(needs_square))
        {
            Err(SoupError::NotSquare(symmetry, size))
        } else {
            Ok(Recipe { size, density: density.clone(), ends, is_half, symmetry })
        }
    }

    /// A warning, if `rule` has states that these soups can never come to hold.
    pub fn unreached(&self, rule: &Rule) -> Option<String> {
        // The extra states of these only mark cells.
        if matches!(
            rule.definition().family,
            Family::History | Family::Super | Family::Investigator
        ) {
            return None;
        }
        let shares = (1..=State::MAX).zip([0].iter().chain(&self.ends).zip(&self.ends));
        let drawn = shares.filter(|(_, (start, end))| start < end).map(|(state, _)| state);
        let states = match rule.unreached(drawn)[..] {
            [] => return None,
            [only] => format!("state {only}"),
            [first, second] => format!("states {first} and {second}"),
            ref all => format!("{} of its states, the first of which is {}", all.len(), all[0]),
        };
        let advice = "use --density all, or a share for each state, as in --density 0.3,0.2";
        Some(format!("under {}, these soups never reach {states}; {advice}", rule.name()))
    }

    /// The width and height of a whole soup, whose top-left cell is the origin.
    pub fn extent(&self) -> Point {
        let unscaled = self
            .hub()
            .map_or(self.copied_extent(), |(_, radius)| Point::new(2 * radius + 1, 2 * radius + 1));
        Point::new(unscaled.x * self.symmetry.scale(), unscaled.y * self.symmetry.scale())
    }

    /// The width and height of the copies of the random rectangle.
    fn copied_extent(&self) -> Point {
        let corners = self.symmetry.shape().pieces.iter().map(|piece| self.corner(piece));
        let far = corners.fold(Point::ORIGIN, |a, b| Point::new(a.x.max(b.x), a.y.max(b.y)));
        far + Point::new(self.size.width.into(), self.size.height.into())
    }

    fn corner(&self, &(_, _, column, row): &Piece) -> Point {
        let &Shape { overlap: [x, y], skew, .. } = self.symmetry.shape();
        Point::new(
            column * (i64::from(self.size.width) - x) + (1 - row) * skew,
            row * (i64::from(self.size.height) - y),
        )
    }

    /// If the copies are turned by thirds of a circle: the center, and the most steps from it to any cell.
    fn hub(&self) -> Option<(Point, i64)> {
        let side = i64::from(self.size.width);
        let hub = match self.symmetry.shape().hub? {
            Hub::Corner => Point::new(side - 1, side - 1),
            Hub::Above => Point::new(side - 1 - side / 2, -(side / 2)),
        };
        let last = self.copied_extent() - Point::new(1, 1);
        let corners = [Point::ORIGIN, Point::new(last.x, 0), Point::new(0, last.y), last];
        let steps = corners.map(|at| Lattice::Hex.geometry().legs(at - hub).0);
        Some((hub, steps.into_iter().fold(0, i64::max)))
    }

    /// Gives each live cell of the soup with this seed. One on a seam may come more than once, and
    /// its last state counts.
    pub fn cells(&self, seed: &[u8], mut visit: impl FnMut(Point, State)) -> Result<(), Canceled> {
        if self.ends.len() == 1 || self.symmetry == Symmetry::default() {
            return self.whole(seed, visit);
        }
        // Where copies overlap the highest state wins, which keeps the symmetry.
        let mut cells = Vec::new();
        self.whole(seed, |at, state| cells.push((at, state)))?;
        cells.sort_by_key(|&(_, state)| state);
        cells.into_iter().for_each(|(at, state)| visit(at, state));
        Ok(())
    }

    /// The copies, once they have been turned and inflated.
    fn whole(&self, seed: &[u8], mut visit: impl FnMut(Point, State)) -> Result<(), Canceled> {
        let (hub, scale) = (self.hub(), self.symmetry.scale());
        if hub.is_none() && scale == 1 {
            return self.copies(seed, visit);
        }
        let mut inflate = |at: Point, state| {
            Rect::new(at.x * scale, at.y * scale, scale, scale)
                .points()
                .for_each(|at| visit(at, state));
        };
        let sixths = if self.symmetry.shape().has_half_turn { 1 } else { 2 };
        self.copies(seed, |at, state| {
            let Some((hub, radius)) = hub else { return inflate(at, state) };
            let turns =
                std::iter::successors(Some(at - hub), |&at| Some(Lattice::Hex.turn().apply(at)));
            turns
                .take(6)
                .step_by(sixths)
                .for_each(|at| inflate(at + Point::new(radius, radius), state));
        })
    }

    /// The live cells of each copy of the random rectangle in turn.
    fn copies(&self, seed: &[u8], mut visit: impl FnMut(Point, State)) -> Result<(), Canceled> {
        let last = Point::new(i64::from(self.size.width) - 1, i64::from(self.size.height) - 1);
        for piece @ &(part, turn, ..) in self.symmetry.pieces(seed) {
            let corner = self.corner(piece);
            self.runs(seed, |start, bits, states| {
                for bit in set_bits(bits.into()) {
                    let (x, y) = (start.x + i64::from(bit), start.y);
                    if part == Upper && x + y > last.x || part == Lower && x + y < last.x {
                        continue;
                    }
                    let (x, y) = if turn & SWAP == 0 { (x, y) } else { (y, x) };
                    let x = if turn & FLIP_X == 0 { x } else { last.x - x };
                    let y = if turn & FLIP_Y == 0 { y } else { last.y - y };
                    visit(corner + Point::new(x, y), states[bit as usize % 8]);
                }
            })?;
        }
        Ok(())
    }

    /// The soup with this seed.
    pub fn pattern(&self, seed: &str) -> Result<Pattern, Canceled> {
        let mut builder = PatternBuilder::default();
        if self.ends.len() == 1 && self.symmetry == Symmetry::default() {
            self.runs(seed.as_bytes(), |start, bits, _| builder.row(start, &[bits.into()]))?;
        } else {
            self.cells(seed.as_bytes(), |at, state| builder.set(at, state))?;
        }
        Ok(builder.finish())
    }

    /// The soup with this seed as a PATTERN argument, which [`parse`] reads.
    pub fn spelling(&self, seed: &str) -> String {
        let Recipe { size, density, symmetry, .. } = self;
        let start = format!("soup:{size}:{}", seed.replace('%', "%25").replace(':', "%3A"));
        match (*density == Density::default(), *symmetry == Symmetry::default()) {
            (true, true) => start,
            (false, true) => format!("{start}:{density}"),
            (_, false) => format!("{start}:{density}:{symmetry}"),
        }
    }

    /// The random rectangle, eight cells at a time: which are alive, and their states. A row is a big-endian number whose lowest bit
    /// is at the left. At half density a cell takes one bit of the stream, otherwise two bytes.
    fn runs(
        &self,
        seed: &[u8],
        mut visit: impl FnMut(Point, u8, [State; 8]),
    ) -> Result<(), Canceled> {
        let mut stream = Stream::new(seed);
        let width = i64::from(self.size.width);
        for y in 0..self.size.height.into() {
            // A census makes small soups by the million, and has its own checks.
            if y % 64 == 63 {
                Cancel::poll()?;
            }
            for x in (0..(width + 7) / 8).rev().map(|byte| 8 * byte) {
                let mut states = [1; 8];
                let bits = match self.is_half {
                    true => stream.byte(),
                    false => (0..8).fold(0, |bits, bit| {
                        let draw = u32::from(u16::from_be_bytes([stream.byte(), stream.byte()]));
                        let share = self.ends.partition_point(|&end| end <= draw);
                        states[bit] = (share + 1) as State;
                        bits | u8::from(share < self.ends.len()) << bit
                    }),
                };
                visit(Point::new(x, y), bits & (0xff >> (x + 8 - width).max(0)), states);
            }
        }
        Ok(())
    }
}

/// Endless random bytes: the SHA-256 of a seed, then the SHA-256 of that, and so on.
#[derive(Clone, Debug)]
pub struct Stream {
    block: [u8; 32],
    used: usize,
}

impl Stream {
    /// The stream of `seed`.
    pub fn new(seed: &[u8]) -> Stream {
        Stream { block: Sha256::digest(seed).into(), used: 0 }
    }

    /// The next byte.
    #[inline]
    pub fn byte(&mut self) -> u8 {
        if self.used == self.block.len() {
            *self = Stream::new(&self.block);
        }
        self.used += 1;
        self.block[self.used - 1]
    }
}

/// Reads `soup:WxH[:SEED[:DENSITY[:SYMMETRY]]]`. A part left empty has its default. In a seed,
/// `%3A` stands for a colon and `%25` for `%`. The rule has so many `states`.
pub fn parse(text: &str, states: usize) -> Result<Pattern, SoupError> {
    let parts: Vec<&str> = text.split(':').collect();
    if !parts[0].eq_ignore_ascii_case("soup") || parts.len() > 5 {
        return Err(SoupError::Malformed(text.into()));
    }
    let part = |index: usize| parts.get(index).copied().filter(|part| !part.is_empty());
    let size = part(1).map_or(Ok(Size::default()), str::parse)?;
    let seed = part(2).unwrap_or("").replace("%3A", ":").replace("%25", "%");
    let density = part(3).map_or(Ok(Density::default()), str::parse)?;
    let symmetry = part(4).map_or(Ok(Symmetry::default()), str::parse)?;
    Ok(Recipe::new(size, &density, symmetry, states)?.pattern(&seed)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Transform;

    fn soup(text: &str) -> Pattern {
        parse(text, 2).unwrap()
    }

    #[test]
    fn rows_come_from_the_digest() {
        // The SHA-256 of `abc` starts ba78.
        let top = soup("soup:16x1:abc");
        let columns: Vec<i64> = top.cells().unwrap().map(|(at, _)| at.x).collect();
        assert_eq!(columns, [3, 4, 5, 6, 9, 11, 12, 13, 15]);
    }

    #[test]
    fn size_and_density_are_obeyed() {
        for (density, expected) in [("0", 0), ("0.1", 2_030), ("", 10_150), ("100%", 20_300)] {
            let pattern = soup(&format!("soup:203x100:a:{density}"));
            assert!(pattern.cells().unwrap().all(|(at, _)| at.x < 203 && at.y < 100));
            let population = i64::try_from(pattern.population()).unwrap();
            assert!((population - expected).abs() <= expected / 15, "{density}: {population}");
        }
    }

    #[test]
    fn every_soup_is_had_back_from_its_spelling() {
        for symmetry in Symmetry::all().chain("ii4x64".parse()) {
            let recipe =
                Recipe::new(Size::default(), &Density::new(vec![0.3]).unwrap(), symmetry, 2)
                    .unwrap();
            let seed = "12:30 %3A 100%";
            assert_eq!(soup(&recipe.spelling(seed)), recipe.pattern(seed).unwrap());
        }
    }

    #[test]
    fn other_sizes_keep_their_symmetry() {
        let pattern = soup("soup:21x21:a::D8_1").at_origin();
        for transform in [Transform::TRANSPOSE, Transform::FLIP_X] {
            assert_eq!(pattern.transform(transform).unwrap().at_origin(), pattern);
        }
    }

    #[test]
    fn each_name_gives_its_symmetry_within_its_extent() {
        let (square, hex) = (Lattice::Square, Lattice::Hex);
        let orders = [
            ("C3_1", hex, 3),
            ("C6", hex, 6),
            ("D6_1o", hex, 6),
            ("D2_xo", hex, 2),
            ("iD8_1", square, 8),
            ("D2_+1_gO1s0", square, 2),
            ("D2_+1_gO1s2", square, 1),
        ];
        for (name, lattice, order) in orders {
            let recipe =
                Recipe::new(Size::default(), &Density::default(), name.parse().unwrap(), 2)
                    .unwrap();
            let (soup, extent) = (recipe.pattern("a").unwrap(), recipe.extent());
            let keeps =
                |&turn: &Transform| soup.transform(turn).unwrap().at_origin() == soup.at_origin();
            assert_eq!(lattice.symmetries().into_iter().filter(keeps).count(), order, "{name}");
            assert!(
                soup.cells()
                    .unwrap()
                    .all(|(at, _)| Rect::new(0, 0, extent.x, extent.y).contains(at))
            );
        }
        assert_eq!(
            soup("soup:16x16:a::iiC1").population(),
            soup("soup:16x16:a").population() * 16u8
        );
        assert_eq!(soup("soup:16x16:a::2x128"), soup("soup:128x2:a"));
    }

    #[test]
    fn bad_soups_are_refused() {
        assert!(parse("glider", 2).is_err());
        let bad = ["0x4", "4x", "99999x99999", "4x4:a:50", "4x4:a:nan", "4x4:a::C3", "4x5:a::D2_x"];
        for text in bad.into_iter().chain(["4x4:a::8x32", "4x4:a:0.5:C1:more"]) {
            assert!(parse(&format!("soup:{text}"), 2).is_err(), "{text}");
        }
    }
}
