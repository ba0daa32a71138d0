//! The `@ICONS` section: small pictures of the states, in XPM or by the name of a shape.

use std::collections::HashMap;

use cellarium_core::State;
use cellarium_core::rule::Color;

use crate::syntax::lines;

/// The sides in pixels that Golly's icons may have.
const SIDES: [usize; 3] = [7, 15, 31];

/// Square icons of one size, for the states from 1 up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IconSet {
    /// The pixels on a side.
    pub side: usize,
    /// The rows of at least one icon, from the top. Black stands for the background.
    pub pixels: Vec<Color>,
    /// Whether all pixels are gray, and so say how much of the state's color to use.
    pub is_gray: bool,
}

impl IconSet {
    /// The pixels of a non-zero state. The last icon serves for all further states.
    pub fn icon(&self, state: State) -> &[Color] {
        let area = self.side * self.side;
        let place = usize::from(state).clamp(1, self.pixels.len() / area) - 1;
        &self.pixels[place * area..][..area]
    }
}

/// The body of a rule file's `@ICONS` section, if it has one.
pub fn section(source: &[u8]) -> Option<&[u8]> {
    super::section(source, &["@ICONS"]).map(|(_, body)| body)
}

/// The icons in the body of a section, one set for each size, from the smallest up. A set that has
/// a fault is passed over, which leaves plain cells.
pub fn read(body: &[u8]) -> Vec<IconSet> {
    let mut sets: [Option<IconSet>; 3] = Default::default();
    let mut rest = lines(body).map(<[u8]>::trim_ascii).peekable();
    while let Some(line) = rest.next() {
        let found = match line {
            b"XPM" => {
                let lines = std::iter::from_fn(|| rest.next_if(|line| *line != b"XPM"));
                xpm(lines
                    .filter_map(|line| line.strip_prefix(b"\"")?.split(|&it| it == b'"').next()))
            }
            b"circles" => Some(shapes(&[|x, y| x.hypot(y) < 1.0])),
            b"diamonds" => Some(shapes(&[|x, y| x.abs() + y.abs() < 1.0])),
            b"hexagons" => Some(shapes(&[|x, y| (x - y).abs() < 1.0])),
            b"triangles" => Some(shapes(&[|x, y| x < y, |x, y| x > y, |x, y| (x - y).abs() > 0.1])),
            _ => None,
        };
        if let Some(place) =
            SIDES.iter().position(|&side| found.as_ref().is_some_and(|it| it.side == side))
        {
            sets[place] = found;
        }
    }
    sets.into_iter().flatten().collect()
}

/// The icons in the quoted strings of one XPM picture: a header, the colors, and then the rows.
fn xpm<'a>(mut strings: impl Iterator<Item = &'a [u8]>) -> Option<IconSet> {
    let header = str::from_utf8(strings.next()?).ok()?.split_whitespace();
    let numbers: Vec<usize> = header.map_while(|word| word.parse().ok()).collect();
    let &[side, height @ (1..), colors, letters @ 1..=2, ..] = &numbers[..] else { return None };
    if !SIDES.contains(&side) || height % side != 0 {
        return None;
    }
    let color = |line: &'a [u8]| {
        let (code, rest) = line.split_at_checked(letters)?;
        let value = str::from_utf8(rest).ok()?.split_whitespace().next_back()?;
        Some((code, if value.eq_ignore_ascii_case("none") { [0; 3] } else { hexadecimal(value)? }))
    };
    let colors: HashMap<&[u8], Color> =
        strings.by_ref().take(colors).map(color).collect::<Option<_>>()?;
    let mut pixels = Vec::new();
    for _ in 0..height.min(side * usize::from(State::MAX)) {
        for code in strings.next().filter(|row| row.len() == side * letters)?.chunks(letters) {
            pixels.push(*colors.get(code)?);
        }
    }
    let is_gray = pixels.iter().all(|&[red, green, blue]| red == green && green == blue);
    Some(IconSet { side, pixels, is_gray })
}

/// `#rrggbb` or `#rrrrggggbbbb`.
fn hexadecimal(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 12))?;
    let channel = |place: usize| {
        u8::from_str_radix(digits.get(place * digits.len() / 3..)?.get(..2)?, 16).ok()
    };
    Some([channel(0)?, channel(1)?, channel(2)?])
}

/// Gray icons, each from a test of whether a point is inside it. x and y go from -1 to 1.
fn shapes(tests: &[fn(f32, f32) -> bool]) -> IconSet {
    const SIDE: usize = 31;
    const SAMPLES: usize = 4;
    let place = |pixel: usize, sample: usize| {
        (2 * (pixel * SAMPLES + sample) + 1) as f32 / (SIDE * SAMPLES) as f32 - 1.0
    };
    let pixel = |is_inside: fn(f32, f32) -> bool, at: usize| {
        let is_hit =
            |it: &usize| is_inside(place(at % SIDE, it % SAMPLES), place(at / SIDE, it / SAMPLES));
        [((0..SAMPLES * SAMPLES).filter(is_hit).count() * 255 / (SAMPLES * SAMPLES)) as u8; 3]
    };
    let pixels = tests.iter().flat_map(|&test| (0..SIDE * SIDE).map(move |at| pixel(test, at)));
    IconSet { side: SIDE, pixels: pixels.collect(), is_gray: true }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(header: &str, color: &str, rows: usize) -> String {
        format!(
            "XPM\n/* a comment */\n\"{header}\"\n\". c #000000\"\n\"# c {color}\",\n{}",
            "\"#......\"\n".repeat(rows)
        )
    }

    #[test]
    fn the_last_icon_serves_for_further_states() {
        let sets =
            read(format!("circles\n{}", picture("7 14 2 1", "#FFFF80800000", 14)).as_bytes());
        assert_eq!(
            sets.iter().map(|set| (set.side, set.is_gray)).collect::<Vec<_>>(),
            [(7, false), (31, true)]
        );
        assert_eq!(sets[0].icon(9)[6..9], [[0; 3], [255, 128, 0], [0; 3]]);
        assert_eq!((sets[1].icon(1)[0], sets[1].icon(1)[15 * 31 + 15]), ([0; 3], [255; 3]));
    }

    #[test]
    fn a_faulty_set_is_passed_over() {
        let headers = [
            "7 14 2 1",
            "7 7 1 1",
            "7 7 2 2",
            "8 8 2 1",
            "0 0 0 0",
            "7 7000000000 99999999999 1",
            "7",
        ];
        for header in headers {
            assert_eq!(read(picture(header, "#ffffff", 7).as_bytes()), [], "{header}");
        }
        assert_eq!(read(picture("7 7 2 1", "#ffffé", 7).as_bytes()), []);
    }
}
