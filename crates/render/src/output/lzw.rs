//! GIF's compression, for pictures that are mostly one color.
//!
//! LZW follows the pixels down a tree of known strings, one dependent load a pixel, and that is
//! nearly all the time that a GIF takes. Here each string also knows the string that is eight
//! pixels of the commonest color longer, so empty space is crossed eight pixels at a time.

use crate::palette::Ink;

const MAX_CODES: usize = 4096;
const LEAP: usize = 8;

type Code = u16;

/// The tree of strings. Code 0 is never a child, so 0 means none.
pub(super) struct Lzw {
    /// The bits of a pixel, in the picture at hand.
    depth: u32,
    /// By code and then by color.
    children: Vec<Code>,
    /// By code: the string with [`LEAP`] more pixels of the filler.
    leaps: Box<[Code; MAX_CODES]>,
    /// For each string of two or more pixels: its place in `children`.
    places: Vec<u32>,
}

/// Codes, packed from the low bit up.
struct Bits {
    bytes: Vec<u8>,
    word: u64,
    used: u32,
}

impl Bits {
    #[inline]
    fn push(&mut self, code: usize, width: u32) {
        self.word |= (code as u64) << self.used;
        self.used += width;
        if self.used >= 32 {
            self.bytes.extend_from_slice(&(self.word as u32).to_le_bytes());
            (self.word, self.used) = (self.word >> 32, self.used - 32);
        }
    }
}

fn depth(colors: usize) -> u32 {
    colors.next_power_of_two().ilog2().max(2)
}

impl Lzw {
    /// For pixels with indices below `colors`.
    pub(super) fn new(colors: usize) -> Lzw {
        let depth = depth(colors);
        let (children, leaps) = (vec![0; MAX_CODES << depth], Box::new([0; MAX_CODES]));
        Lzw { depth, children, leaps, places: Vec::new() }
    }

    /// The code size and then the codes of `pixels`, which are mostly `filler` and not empty. They
    /// are all below `colors`, and the fewer those are, the shorter the codes.
    pub(super) fn compress(&mut self, pixels: &[Ink], filler: Ink, colors: usize) -> Vec<u8> {
        self.depth = depth(colors);
        let clear = 1 << self.depth;
        let mut bits = Bits { bytes: vec![self.depth as u8], word: 0, used: 0 };
        bits.push(clear, self.depth + 1);
        self.forget();
        let mut at = 0;
        loop {
            let (code, end) = self.longest(pixels, at, filler);
            let next = clear + 2 + self.places.len();
            let width = (next - 1).ilog2() + 1;
            bits.push(code, width);
            if end == pixels.len() {
                bits.push(clear + 1, (next.ilog2() + 1).min(12));
                bits.bytes.extend(&bits.word.to_le_bytes()[..bits.used.div_ceil(8) as usize]);
                return bits.bytes;
            }
            if next < MAX_CODES {
                self.learn(code, next, &pixels[at..=end], filler);
            } else {
                bits.push(clear, width);
                self.forget();
            }
            at = end;
        }
    }

    /// The code of the longest known string that starts `at`, and where it ends.
    #[inline]
    fn longest(&self, pixels: &[Ink], at: usize, filler: Ink) -> (usize, usize) {
        let (mut code, mut end) = (usize::from(pixels[at]), at + 1);
        loop {
            while pixels.get(end..end + LEAP) == Some(&[filler; LEAP]) {
                match self.leaps[code % MAX_CODES] {
                    0 => break,
                    leap => (code, end) = (leap.into(), end + LEAP),
                }
            }
            for _ in 0..LEAP {
                let Some(&pixel) = pixels.get(end) else { return (code, end) };
                match self.children[code << self.depth | usize::from(pixel)] {
                    0 => return (code, end),
                    child => (code, end) = (child.into(), end + 1),
                }
            }
        }
    }

    /// Gives `code` to `string`, which is one pixel longer than `parent`.
    #[inline]
    fn learn(&mut self, parent: usize, code: usize, string: &[Ink], filler: Ink) {
        let place = parent << self.depth | usize::from(string[string.len() - 1]);
        self.children[place] = code as Code;
        self.places.push(place as u32);
        if string[1..].ends_with(&[filler; LEAP]) {
            let first = (1 << self.depth) + 2;
            let ancestor =
                (0..LEAP).fold(code, |code, _| self.places[code - first] as usize >> self.depth);
            self.leaps[ancestor] = code as Code;
        }
    }

    fn forget(&mut self) {
        self.places.drain(..).for_each(|place| self.children[place as usize] = 0);
        self.leaps.fill(0);
    }
}
