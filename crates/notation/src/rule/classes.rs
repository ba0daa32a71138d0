//! The arrangements of neighbors that an isotropic rule can tell apart, and their letters.

use std::sync::LazyLock;

use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Neighborhood, Table};

/// One arrangement for each of Hensel's letters up to four neighbors, as bits clockwise from
/// north. Those for more neighbors are their complements.
#[rustfmt::skip]
const HENSEL: &[(char, u8)] = &[
    ('c', 2), ('e', 1),
    ('a', 3), ('c', 10), ('e', 5), ('i', 17), ('k', 9), ('n', 34),
    ('a', 7), ('c', 42), ('e', 21), ('i', 14), ('j', 13), ('k', 37), ('n', 11), ('q', 35),
    ('r', 19), ('y', 41),
    ('a', 15), ('c', 170), ('e', 85), ('i', 27), ('j', 53), ('k', 45), ('n', 46), ('q', 39),
    ('r', 23), ('t', 57), ('w', 54), ('y', 43), ('z', 51),
];

/// The same for the hex ring: ortho, meta and para.
const HEX: &[(char, u8)] =
    &[('o', 0b11), ('m', 0b101), ('p', 0b1001), ('o', 0b111), ('m', 0b1011), ('p', 0b10101)];

/// A set of classes, a bit for each.
pub type ClassSet = u64;

/// The arrangements of a neighborhood, each with all its rotations and reflections as one class.
pub struct Classes {
    /// The classes of each number of live neighbors.
    pub by_count: Vec<ClassSet>,
    /// The letter of each class, unless it is the only one of its count.
    letters: Vec<Option<char>>,
    neighborhood: Neighborhood,
    of_square: [u8; 512],
}

impl Classes {
    /// The classes of a neighborhood.
    pub fn of(neighborhood: Neighborhood) -> &'static Classes {
        use Neighborhood::{Hex, Moore, VonNeumann};
        static MOORE: LazyLock<Classes> = LazyLock::new(|| Classes::new(Moore, HENSEL));
        static HEXAGON: LazyLock<Classes> = LazyLock::new(|| Classes::new(Hex, HEX));
        static CROSS: LazyLock<Classes> = LazyLock::new(|| Classes::new(VonNeumann, &[]));
        match neighborhood {
            Moore => &MOORE,
            Hex => &HEXAGON,
            VonNeumann => &CROSS,
        }
    }

    fn new(neighborhood: Neighborhood, letters: &[(char, u8)]) -> Classes {
        let (ring, symmetries) = (neighborhood.ring(), neighborhood.lattice().symmetries());
        let (by_count, of_square) = (Vec::new(), [0; 512]);
        let mut classes = Classes { by_count, letters: Vec::new(), neighborhood, of_square };
        for count in 0..=ring.len() {
            let fewer = count.min(ring.len() - count);
            let flip = if fewer < count { u8::MAX >> (8 - ring.len()) } else { 0 };
            let first = classes.letters.len();
            for &(letter, bits) in letters.iter().filter(|l| l.1.count_ones() as usize == fewer) {
                for symmetry in &symmetries {
                    let cells = set_bits((bits ^ flip).into()).map(|bit| ring[bit as usize]);
                    let square: u16 = cells.map(|at| Table::bit(symmetry.apply(at))).sum();
                    classes.of_square[usize::from(square)] = classes.letters.len() as u8;
                }
                classes.letters.push(Some(letter));
            }
            if classes.letters.len() == first {
                let squares = classes.of_square.iter_mut().enumerate();
                let alike = squares.filter(|(square, _)| square.count_ones() as usize == count);
                alike.for_each(|(_, class)| *class = first as u8);
                classes.letters.push(None);
            }
            classes.by_count.push((1 << classes.letters.len()) - (1 << first));
        }
        classes
    }

    /// The class of the neighbors in a [`Table`] square.
    pub fn index(&self, square: u16) -> usize {
        self.of_square[usize::from(square & self.neighborhood.square())].into()
    }

    /// The class among `set` that has this letter, if any.
    pub fn lettered(&self, set: ClassSet, letter: char) -> ClassSet {
        let found = set_bits(set).find(|&index| self.letters[index as usize] == Some(letter));
        found.map_or(0, |index| 1 << index)
    }

    /// The letters of a set's classes.
    pub fn letters(&self, set: ClassSet) -> impl Iterator<Item = char> {
        set_bits(set).filter_map(|index| self.letters[index as usize])
    }

    /// A set in canonical form, such as `2-a34ei`: with a minus only where that is shorter.
    pub fn spell(&self, set: ClassSet) -> String {
        let mut text = String::with_capacity(64);
        for (digit, all) in ('0'..).zip(&self.by_count).filter(|(_, all)| *all & set != 0) {
            let (kept, dropped) = (all & set, all & !set);
            text.push(digit);
            match dropped.count_ones() {
                0 => {}
                few if few + 1 < kept.count_ones() => {
                    text.extend(['-'].into_iter().chain(self.letters(dropped)))
                }
                _ => text.extend(self.letters(kept)),
            }
        }
        text
    }
}
