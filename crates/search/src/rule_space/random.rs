//! Random rules of a family.

use std::str::FromStr;

use cellarium_core::pattern::set_bits;
use cellarium_core::rule::Neighborhood;
use cellarium_core::soup::Stream;
use cellarium_core::{BigUint, Rule};
use cellarium_notation::rule::classes::{ClassSet, Classes};
use cellarium_notation::rule::life_like::Isotropic;
use cellarium_notation::{Error, Result};
use serde::{Deserialize, Serialize};

/// The families that [`random`] draws from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RandomFamily {
    /// Counts of the eight neighbors.
    #[default]
    LifeLike,
    /// Counts of the four neighbors that share an edge.
    VonNeumann,
    /// Counts of six neighbors.
    Hex,
    /// Hensel's letters.
    Isotropic,
    /// The letters of the hex lattice.
    IsotropicHex,
    /// Life-like with 3 to 10 states.
    Generations,
    /// One span each for birth and survival, at range 2 to 7.
    LargerThanLife,
    /// Counts of the twelve triangles that touch one.
    Triangular,
    /// Blocks that keep their number of live cells.
    Margolus,
    /// Wolfram's 256 rules on a line.
    Elementary,
    /// One to three spans each for birth and survival, at range 2 to 5.
    Hrot,
    /// Counts of three neighbors on the hex lattice.
    Tripod,
    /// All five lists of counts of the eight neighbors.
    Bsfkl,
    /// Life-like, with two to four runs of one to three states.
    ExtendedGenerations,
    /// Life-like, and permanent or not.
    Deficient,
    /// Sets of particles that keep their number.
    Partitioned,
    /// Codes for 2 to 4 colors on a line, at range 1 or 2, in which empty space stays empty.
    TotalisticLine,
    /// Two Life-like rules that take turns.
    Alternating,
}

impl FromStr for RandomFamily {
    type Err = Error;

    fn from_str(name: &str) -> Result<RandomFamily> {
        let name = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name);
        RandomFamily::deserialize(name).map_err(Error::new)
    }
}

/// Random rule number `index` of `seed`; the same on every machine. If it counts neighbors it never
/// has B0, nor B1, under which every pattern explodes.
pub fn random(family: RandomFamily, seed: &str, index: u64) -> Rule {
    let name = Draws(Stream::new(format!("{seed}:{index}").as_bytes())).name(family);
    cellarium_notation::rule::space::spelled(&name)
        .and_then(Result::ok)
        .expect("only rules are spelled here")
}

/// The draws for one rule. Seeds are promised to keep their rules, so the order of the draws must stay.
struct Draws(Stream);

impl Draws {
    fn below(&mut self, bound: usize) -> usize {
        usize::from(self.0.byte()) * bound / 256
    }

    fn name(&mut self, family: RandomFamily) -> String {
        use Neighborhood::{Hex, Moore, VonNeumann};
        const BIRTH: &str = "2345678";
        const ANY: &str = "012345678";
        match family {
            RandomFamily::LifeLike => self.isotropic(Moore, false, None),
            RandomFamily::VonNeumann => self.isotropic(VonNeumann, false, None),
            RandomFamily::Hex => self.isotropic(Hex, false, None),
            RandomFamily::Isotropic => self.isotropic(Moore, true, None),
            RandomFamily::IsotropicHex => self.isotropic(Hex, true, None),
            RandomFamily::Generations => {
                let states = 3 + self.below(8);
                self.isotropic(Moore, false, Some(states))
            }
            RandomFamily::LargerThanLife => {
                let range = 2 + self.below(6);
                let [birth, survival] = [(); 2].map(|()| self.span(range, 4, ','));
                format!("{range},{birth},{survival}")
            }
            RandomFamily::Hrot => {
                let range = 2 + self.below(4);
                let [survival, birth] = [(); 2].map(|()| {
                    let spans = (0..=self.below(3)).map(|_| self.span(range, 8, '-'));
                    spans.collect::<Vec<_>>().join(",")
                });
                format!("R{range},C0,S{survival},B{birth}")
            }
            RandomFamily::Triangular => {
                format!("B{}/S{}L", self.some("23456789xyz"), self.some("0123456789xyz"))
            }
            RandomFamily::Tripod => format!("B{}/S{}HT", self.some("23"), self.some("0123")),
            RandomFamily::Bsfkl => {
                let [b, s, f, k, l] = [BIRTH, ANY, ANY, ANY, ANY].map(|counts| self.some(counts));
                format!("b{b}s{s}f{f}k{k}l{l}")
            }
            RandomFamily::ExtendedGenerations => {
                let runs: Vec<_> =
                    (0..2 + self.below(3)).map(|_| (1 + self.below(3)).to_string()).collect();
                format!("b{}s{}d{}", self.some(BIRTH), self.some(ANY), runs.join("-"))
            }
            RandomFamily::Deficient => {
                format!("B{}/S{}/D{}", self.some(BIRTH), self.some(ANY), self.some("P"))
            }
            RandomFamily::Margolus => format!("M{}", self.conserving()),
            RandomFamily::Partitioned => format!("2PCA4,{}", self.conserving()),
            RandomFamily::Elementary => format!("Rule{}", self.below(256)),
            RandomFamily::TotalisticLine => {
                let (colors, range) = (2 + self.below(3), 1 + self.below(2));
                let sums = 0..(2 * range + 1) * (colors - 1);
                let code = sums.fold(BigUint::ZERO, |code, _| (code + self.below(colors)) * colors);
                format!("C{code}K{colors}R{range}")
            }
            RandomFamily::Alternating => {
                [(); 2].map(|()| self.name(RandomFamily::LifeLike)).join("|")
            }
        }
    }

    /// About half of the `digits`.
    fn some(&mut self, digits: &str) -> String {
        digits.chars().filter(|_| self.below(2) == 1).collect()
    }

    /// A span of counts that begins between an eighth and a half of the square, where Life's do. It is at most one
    /// in so many `parts` of the square long.
    fn span(&mut self, range: usize, parts: usize, between: char) -> String {
        let cells = (2 * range + 1).pow(2);
        let low = cells / 8 + self.below(cells * 3 / 8);
        format!("{low}{between}{}", low + self.below(cells / parts))
    }

    /// For each number from 0 to 15, one with as many bits.
    fn conserving(&mut self) -> String {
        let next = (0..16u8).map(|block| {
            let alike: Vec<u8> =
                (0..16u8).filter(|it| it.count_ones() == block.count_ones()).collect();
            alike[self.below(alike.len())].to_string()
        });
        next.collect::<Vec<_>>().join(",")
    }

    fn isotropic(
        &mut self,
        neighborhood: Neighborhood,
        by_letter: bool,
        states: Option<usize>,
    ) -> String {
        let counts = &Classes::of(neighborhood).by_count;
        let letters: Vec<ClassSet> =
            set_bits(counts.iter().sum()).map(|index| 1 << index).collect();
        let [birth, survival]: [ClassSet; 2] = [(); 2].map(|()| {
            if by_letter { &letters } else { counts }.iter().filter(|_| self.below(2) == 1).sum()
        });
        Isotropic { neighborhood, birth: birth & !(counts[0] | counts[1]), survival, states }.name()
    }
}
