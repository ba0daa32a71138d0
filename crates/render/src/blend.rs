//! Pixels that are mixtures of colors, and the inks that are nearest to those.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::palette::Ink;
use crate::{Color, Size};

/// The mixtures whose nearest ink is remembered, as a power of two.
const REMEMBERED: u32 = 16;

/// Red, green, blue and opacity, from 0 to 255. The colors are multiplied by the opacity, so that
/// mixing is a weighted sum.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Paint(pub(crate) [f32; 4]);

impl From<Color> for Paint {
    fn from(Color([red, green, blue]): Color) -> Paint {
        Paint([red, green, blue, u8::MAX].map(f32::from))
    }
}

impl Paint {
    pub(crate) const CLEAR: Paint = Paint([0.0; 4]);

    /// This and `weight` times `other`.
    #[inline]
    pub(crate) fn plus(self, Paint(other): Paint, weight: f32) -> Paint {
        let Paint([red, green, blue, opacity]) = self;
        Paint([
            red + other[0] * weight,
            green + other[1] * weight,
            blue + other[2] * weight,
            opacity + other[3] * weight,
        ])
    }

    /// The paint `share` of the way from this one to `other`.
    #[inline]
    pub(crate) fn mix(self, other: Paint, share: f32) -> Paint {
        self.plus(other.plus(self, -1.0), share)
    }

    /// From 0 to 1.
    #[inline]
    pub(crate) fn opacity(self) -> f32 {
        self.0[3] / 255.0
    }

    /// What it looks like on a color.
    pub(crate) fn on(self, color: Color) -> Color {
        let [red, green, blue, _] = self.plus(color.into(), 1.0 - self.opacity()).0;
        Color([red, green, blue].map(|channel| channel.round() as u8))
    }

    /// The color that it would have if it were opaque.
    pub(crate) fn color(self) -> Color {
        Paint::CLEAR.plus(self, 1.0 / self.opacity().max(f32::MIN_POSITIVE)).on(Color::BLACK)
    }

    /// How different two paints look, as in [`Color::distance`].
    pub(crate) fn distance(self, other: Paint) -> f32 {
        let [red, green, blue, opacity] = self.plus(other, -1.0).0;
        3.0 * red * red + 6.0 * green * green + blue * blue + 10.0 * opacity * opacity
    }
}

/// The ink that is nearest to a paint, and its distance.
pub(crate) fn nearest(paints: &[Paint], paint: Paint) -> (Ink, f32) {
    let distances = (0..=Ink::MAX).zip(paints).map(|(ink, known)| (ink, known.distance(paint)));
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f32::MAX))
}

/// Remembers the answers of [`nearest`], for paints that are rounded to 6 bits a channel.
#[derive(Debug, Default)]
pub(crate) struct Matcher(OnceLock<Box<[AtomicU32]>>);

/// A copy starts afresh, since its palette may grow.
impl Clone for Matcher {
    fn clone(&self) -> Matcher {
        Matcher::default()
    }
}

impl Matcher {
    /// A function that gives the ink for any paint.
    pub(crate) fn among<'a>(&'a self, paints: &'a [Paint]) -> impl Fn(Paint) -> Ink + 'a {
        // An entry is a rounded paint and then its ink. A blank one is right too: clear is ink 0.
        let entries = self.0.get_or_init(|| (0..1 << REMEMBERED).map(|_| 0.into()).collect());
        move |Paint(channels)| {
            let rounded = channels.map(|channel| ((channel * (63.0 / 255.0) + 0.5) as u32).min(63));
            let key = rounded[0] << 18 | rounded[1] << 12 | rounded[2] << 6 | rounded[3];
            let entry = &entries[(key.wrapping_mul(0x9e37_79b1) >> (32 - REMEMBERED)) as usize];
            let known = entry.load(Relaxed);
            if known >> 8 == key {
                return known as Ink;
            }
            let (ink, _) = nearest(paints, Paint(rounded.map(|it| it as f32 * (255.0 / 63.0))));
            entry.store(key << 8 | u32::from(ink), Relaxed);
            ink
        }
    }
}

/// A picture on which paint adds up. It starts out clear.
pub(crate) struct Canvas {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<Paint>,
}

impl Canvas {
    pub(crate) fn new(size: Size) -> Canvas {
        let (width, height) = (size.width as usize, size.height as usize);
        Canvas { width, height, pixels: vec![Paint::CLEAR; width * height] }
    }

    /// Adds to each pixel as much `paint` as a rectangle covers of it.
    #[inline]
    pub(crate) fn fill(&mut self, [left, top]: [f64; 2], [right, bottom]: [f64; 2], paint: Paint) {
        let (right, bottom) = (right.min(self.width as f64), bottom.min(self.height as f64));
        let (left, top) = (left.max(0.0), top.max(0.0));
        let mut y = top as u32;
        while f64::from(y) < bottom && left < right {
            let tall = bottom.min(f64::from(y + 1)) - top.max(f64::from(y));
            let row = &mut self.pixels[y as usize * self.width..][..self.width];
            let mut x = left as u32;
            while f64::from(x) < right {
                let wide = right.min(f64::from(x + 1)) - left.max(f64::from(x));
                row[x as usize] = row[x as usize].plus(paint, (wide * tall) as f32);
                x += 1;
            }
            y += 1;
        }
    }
}
