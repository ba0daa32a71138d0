//! The arrangements of neighbors that an isotropic rule can tell apart, and their letters.

use std::sync::LazyLock;

use cellarium_core::Lattice;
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

/// An arrangement of live neighbors with all its rotations and reflections.
#[derive(Clone, Copy, Debug)]
pub(super) struct Class {
    pub count: usize,
    /// `None` if the class is the only one of its count.
    pub letter: Option<char>,
}

/// A set of classes: bit i stands for [`Classes::list`]`[i]`.
pub(super) type ClassSet = u64;

/// All the classes of a neighborhood.
pub(super) struct Classes {
    /// In the order that canonical names list them.
    pub list: Vec<Class>,
    neighborhood: Neighborhood,
    of_square: [u8; 512],
}

impl Classes {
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
        let (ring, symmetries) = (neighborhood.ring(), lattice(neighborhood).symmetries());
        let mut classes = Classes { list: Vec::new(), neighborhood, of_square: [0; 512] };
        for count in 0..=ring.len() {
            let fewer = count.min(ring.len() - count);
            let flip = if fewer < count { u8::MAX >> (8 - ring.len()) } else { 0 };
            let first = classes.list.len();
            for &(letter, bits) in letters.iter().filter(|l| l.1.count_ones() as usize == fewer) {
                for symmetry in &symmetries {
                    let cells = set_bits((bits ^ flip).into()).map(|bit| ring[bit as usize]);
                    let square: u16 = cells.map(|at| Table::bit(symmetry.apply(at))).sum();
                    classes.of_square[usize::from(square)] = classes.list.len() as u8;
                }
                classes.list.push(Class { count, letter: Some(letter) });
            }
            if classes.list.len() == first {
                let squares = classes.of_square.iter_mut().enumerate();
                let alike = squares.filter(|(square, _)| square.count_ones() as usize == count);
                alike.for_each(|(_, class)| *class = first as u8);
                classes.list.push(Class { count, letter: None });
            }
        }
        classes
    }

    /// The class of the neighbors in a [`Table`] square.
    pub fn index(&self, square: u16) -> usize {
        self.of_square[usize::from(square & self.neighborhood.square())].into()
    }

    /// The classes that pass a test.
    pub fn select(&self, test: impl Fn(Class) -> bool) -> ClassSet {
        self.list.iter().enumerate().map(|(index, &class)| u64::from(test(class)) << index).sum()
    }

    /// The letters of a set's classes.
    pub fn letters(&self, set: ClassSet) -> String {
        set_bits(set).filter_map(|index| self.list[index as usize].letter).collect()
    }

    /// Each count that a set has, with its letters in canonical form: `2-a`, `3`, `4ei`.
    pub fn terms(&self, set: ClassSet) -> impl Iterator<Item = String> {
        (0..=self.neighborhood.ring().len()).filter_map(move |count| {
            let all = self.select(|class| class.count == count);
            let (kept, dropped) = (self.letters(all & set), self.letters(all & !set));
            (all & set != 0).then(|| match dropped.len() {
                0 => count.to_string(),
                length if length + 1 < kept.len() => format!("{count}-{dropped}"),
                _ => format!("{count}{kept}"),
            })
        })
    }
}

/// The shape of the cells that a neighborhood implies.
pub(super) fn lattice(neighborhood: Neighborhood) -> Lattice {
    if neighborhood == Neighborhood::Hex { Lattice::Hex } else { Lattice::Square }
}
