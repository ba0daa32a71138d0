//! Grids, as Golly's suffixes (`T30,20`) and as `--topology` spells them (`torus:30x20`).

use std::num::NonZeroU32;
use std::sync::{Arc, LazyLock};

use cellarium_core::rule::Family;
use cellarium_core::topology::{
    CrossSurface, KleinBottle, Plane, Seam, Size, Sphere, Torus, Twist,
};
use cellarium_core::{Automaton, Point, Rule, Topology};
use nom::Parser;
use nom::character::complete::{char, one_of};
use nom::combinator::{consumed, cut, opt, peek};
use nom::sequence::preceded;

use crate::error::{Fault, Result, shorten};
use crate::limits::MAX_GRID_SIDE;
use crate::syntax::{Checked, Parsed, after, bounded, signed, whole};

/// Makes one kind of grid.
type Build = fn(Request<'_>) -> Checked<'_, Arc<dyn Topology>>;

/// Each kind's word for `--topology`, and the letter that Golly has for it.
const KINDS: &[(&str, u8, Build)] = &[
    ("torus", b'T', torus),
    ("ring", b'T', torus),
    ("bounded", b'P', plane),
    ("klein", b'K', klein_bottle),
    ("cross", b'C', |it| Ok(Arc::new(CrossSurface::new(it.width.finite()?, it.height.finite()?)))),
    ("sphere", b'S', |it| Ok(Arc::new(Sphere::new(it.only_side()?.finite()?)))),
];

/// Shared, so that callers can tell by its address that the grid has not changed.
static INFINITE: LazyLock<Arc<dyn Topology>> = LazyLock::new(|| Arc::new(Plane::INFINITE));

/// A built-in grid as it was asked for.
#[derive(Clone, Copy)]
struct Request<'a> {
    kind: u8,
    build: Build,
    width: Side<'a>,
    height: Side<'a>,
    /// Whether it is in Golly's spelling, and so means what Golly makes of it.
    is_suffix: bool,
}

#[derive(Clone, Copy, Default)]
struct Side<'a> {
    at: &'a [u8],
    /// 0 is infinite.
    length: u32,
    twisted: bool,
    shift: i32,
}

/// Whether `text` asks for the hex lattice, and the rest of it.
pub fn split_lattice(text: &str) -> (bool, &str) {
    match after(text.as_bytes(), "hex") {
        Some([]) => (true, ""),
        Some([b'-' | b'_', ..]) => (true, &text[4..]),
        _ => (false, text),
    }
}

/// The built-in grid that `text` spells, for `rule`. `None` if it is none, and so may be a plugin.
pub fn parse(text: &str, rule: &Rule) -> Option<Result<Arc<dyn Topology>>> {
    let source: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let grid = request(&source)?.and_then(|request| request.build_for(rule));
    let place = || format!("grid {}", shorten(text));
    Some(grid.map_err(|fault| fault.in_text(&source).within(place())))
}

/// A plugin's size: `30x20` or `30`.
pub fn size(text: &str) -> Result<Size> {
    let plain = |side: Side| (side.shift == 0 && !side.twisted).then_some(side.length);
    let source = text.as_bytes();
    let size = whole(source, sides).and_then(|(width, height)| {
        let (width, height) = (plain(width).zip(plain(height.unwrap_or(width))))
            .ok_or_else(|| Fault::new(source, "a plugin's grid has no twist or shift"))?;
        Ok(Size::new(width, height))
    });
    size.map_err(|fault| fault.or_advise("write the size as 30x20").in_text(source))
}

fn request(text: &[u8]) -> Option<Checked<'_, Request<'_>>> {
    let word = text.split(|&byte| byte == b':').next()?;
    let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
    let (&(name, kind, build), size, is_suffix) = match KINDS.iter().find(|kind| is(kind.0)) {
        Some(kind) => (kind, &text[text.len().min(word.len() + 1)..], false),
        None if text.is_empty() || word == text && ["infinite", "T", "P"].into_iter().any(is) => {
            let (width, height) = Default::default();
            return Some(Ok(Request { kind: b'P', build: plane, width, height, is_suffix: false }));
        }
        None => {
            let (letter, size) = text.split_first()?;
            let kind = KINDS.iter().find(|kind| kind.1 == letter.to_ascii_uppercase())?;
            (kind, size.first().is_some_and(u8::is_ascii_digit).then_some(size)?, true)
        }
    };
    let advice = match (is_suffix, kind) {
        (true, _) => "write the width and height, as in T30,20",
        _ if name == "ring" => "write the length, as in ring:100",
        (false, b'S') => "write the side, as in sphere:30",
        (false, _) => "write the width and height, as in torus:30x20",
    };
    if name == "ring" {
        let (height, width) = (
            Side { at: size, length: 1, ..Side::default() },
            whole(size, side).and_then(|side| {
                side.finite()
                    .map(|_| side)
                    .map_err(|_| Fault::new(size, "a ring needs at least one cell"))
            }),
        );
        return Some(
            width
                .map(|width| Request { kind, build, width, height, is_suffix })
                .map_err(|fault| fault.or_advise(advice)),
        );
    }
    Some(whole(size, sides).map_err(|fault| fault.or_advise(advice)).map(|(width, height)| {
        let height = height.unwrap_or(Side { twisted: false, shift: 0, ..width });
        Request { kind, build, width, height, is_suffix }
    }))
}

fn sides(input: &[u8]) -> Parsed<'_, (Side<'_>, Option<Side<'_>>)> {
    (side, opt(preceded(one_of(",xX"), cut(side)))).parse(input)
}

fn side(input: &[u8]) -> Parsed<'_, Side<'_>> {
    let length = bounded("a side of the grid", 0..=MAX_GRID_SIDE);
    let shift = preceded(peek(one_of("+-")), cut(signed));
    let (rest, (at, (length, star, shift))) =
        consumed((length, opt(char('*')), opt(shift))).parse(input)?;
    let (length, twisted, shift) = (length as u32, star.is_some(), shift.unwrap_or(0));
    Ok((rest, Side { at, length, twisted, shift }))
}

impl<'a> Request<'a> {
    /// Golly widens a grid to twice the range of a Larger than Life rule, so a suffix does too.
    fn build_for(mut self, rule: &Rule) -> Checked<'a, Arc<dyn Topology>> {
        let least = match written_range(rule) {
            Some(range) if matches!(self.kind, b'T' | b'P') => 2 * range,
            _ => 0,
        };
        let is_small = self.width.length.min(self.height.length) < least;
        if self.is_suffix && is_small {
            self.width.length = self.width.length.max(least);
            self.height.length = self.height.length.max(least);
        }
        self.check_marks()?;
        Ok(spelled_for((self.build)(self)?, rule))
    }

    /// Fails on a twist or a shift that this kind cannot have.
    fn check_marks(self) -> Checked<'a, ()> {
        let Request { kind, width, height, .. } = self;
        let forbid = |test: fn(&Side) -> bool, message: &'static str| {
            let culprit = [width, height].into_iter().find(test);
            culprit.map_or(Ok(()), |side| Err(Fault::new(side.at, message)))
        };
        if kind != b'K' {
            forbid(|side| side.twisted, "only a Klein bottle has a twist")?;
        }
        if !matches!(kind, b'K' | b'T') {
            forbid(|side| side.shift != 0, "only a torus or a Klein bottle has a shift")?;
        }
        Ok(())
    }

    fn size(self) -> Size {
        Size::new(self.width.length, self.height.length)
    }

    fn only_side(self) -> Checked<'a, Side<'a>> {
        match self.width.at.as_ptr() == self.height.at.as_ptr() {
            true => Ok(self.width),
            false => Err(Fault::new(self.height.at, "a sphere has only one size")),
        }
    }
}

impl<'a> Side<'a> {
    fn finite(self) -> Checked<'a, NonZeroU32> {
        let fault = || Fault::new(self.at, "only a torus or a plane can have an infinite side");
        NonZeroU32::new(self.length).ok_or_else(fault)
    }
}

fn plane(request: Request<'_>) -> Checked<'_, Arc<dyn Topology>> {
    let size = request.size();
    Ok(if size.is_unbounded() { INFINITE.clone() } else { Arc::new(Plane::new(size)) })
}

fn torus(request @ Request { width, height, .. }: Request<'_>) -> Checked<'_, Arc<dyn Topology>> {
    let shift = |side: Side| side.shift.checked_rem(side.length as i32).unwrap_or(side.shift);
    let torus = Torus::shifted(request.size(), shift(width), shift(height));
    let message = "a shift needs a finite torus, and only one side may have one";
    Ok(Arc::new(torus.ok_or(Fault::new(height.at, message))?))
}

/// Golly takes any shift of an even side for 1 and drops that of an odd one, so a suffix does too.
fn klein_bottle(request: Request<'_>) -> Checked<'_, Arc<dyn Topology>> {
    let Request { width, height, is_suffix, .. } = request;
    let (twist, twisted, plain) = match width.twisted {
        true => (Twist::TopAndBottom, width, height),
        false => (Twist::LeftAndRight, height, width),
    };
    if plain.twisted || plain.shift != 0 {
        let message = "a Klein bottle has one twisted side, and only that has a shift";
        return Err(Fault::new(plain.at, message));
    }
    let is_shifted = twisted.shift != 0 && twisted.length % 2 == 0;
    if !is_suffix && twisted.shift != i32::from(is_shifted) {
        return Err(Fault::new(twisted.at, "a Klein bottle's shift is +1, on a side that is even"));
    }
    Ok(Arc::new(KleinBottle::new(width.finite()?, height.finite()?, twist, is_shifted)))
}

/// The `R` of a Larger than Life or HROT rule, which its neighbors need not reach.
pub(crate) fn written_range(rule: &Rule) -> Option<u32> {
    let name = rule.name().strip_prefix('R')?.split(',').next()?;
    name.parse()
        .ok()
        .filter(|_| [Family::LargerThanLife, Family::Hrot].contains(&rule.definition().family))
}

/// Whether Golly would widen the grid under `rule`.
fn is_too_small(grid: &dyn Topology, rule: &Rule) -> bool {
    let Size { width, height } = grid.size();
    let is_widened = |range: u32| width.min(height).unwrap_or(0) < 2 * range;
    written_range(rule).is_some_and(is_widened) && is_suffix_of(grid, b"TP")
}

/// Whether the grid's suffix is Golly's for one of these `kinds`.
fn is_suffix_of(grid: &dyn Topology, kinds: &[u8]) -> bool {
    matches!(grid.suffix().as_bytes(), [kind, b'0'..=b'9', rest @ ..] if kinds.contains(kind) && !rest.contains(&b':'))
}

/// A grid that Golly would widen keeps its other spelling, lest it grow when it is read again.
pub fn spelled_for(grid: Arc<dyn Topology>, rule: &Rule) -> Arc<dyn Topology> {
    if is_too_small(&*grid, rule) { Arc::new(InWords(grid)) } else { grid }
}

/// Whether Golly reads the automaton's suffix as the same grid.
pub(crate) fn is_known_to_golly(automaton: &Automaton) -> bool {
    let grid = &**automaton.topology();
    grid.size().is_unbounded()
        || match written_range(automaton.rule()) {
            Some(_) => is_suffix_of(grid, b"TP") && !grid.suffix().contains(['+', '-']),
            None => is_suffix_of(grid, b"TPKCS"),
        }
}

/// A grid whose suffix is its `--topology` spelling.
#[derive(Debug)]
struct InWords(Arc<dyn Topology>);

impl Topology for InWords {
    fn suffix(&self) -> String {
        self.0.suffix().replace('T', "torus:").replace('P', "bounded:").replace(',', "x")
    }

    fn size(&self) -> Size {
        self.0.size()
    }

    fn glue(&self, outside: Point) -> Option<Point> {
        self.0.glue(outside)
    }

    fn seam(&self) -> Seam {
        self.0.seam()
    }

    fn identity(&self) -> String {
        self.0.identity()
    }
}

/// The words for the kinds of grid.
pub fn words() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|kind| kind.0).chain(["infinite", "hex"])
}
