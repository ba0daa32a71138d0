//! Labels, boxes and arrows, as options give them.

use std::str::FromStr;

use cellarium_core::{BigInt, Integer, Lattice};

use super::Viewport;
use super::values::deserialize_as_spelled;
use crate::Error;
use crate::area::Area;
use crate::error::{Result, refuse};

/// Text on a cell. It is read from `X,Y,TEXT` or from a list of those.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) cell: [BigInt; 2],
    pub(crate) text: String,
}

/// An arrow between the middles of two cells. It is read from `X,Y,X,Y` or from a list of those.
#[derive(Clone, Debug)]
pub(crate) struct Arrow {
    pub(crate) from: [BigInt; 2],
    pub(crate) to: [BigInt; 2],
}

pub(crate) enum Annotation<'a> {
    Label(&'a Label),
    Box(&'a Viewport),
    Arrow(&'a Arrow),
}

impl Annotation<'_> {
    /// The cells that it is drawn on.
    pub(crate) fn area(&self, lattice: Lattice) -> Area {
        let cell = |[x, y]: &[BigInt; 2]| Area::cell(x, y, lattice);
        match self {
            Annotation::Label(label) => cell(&label.cell),
            Annotation::Box(cells) => Area::around(&cells.0, lattice),
            Annotation::Arrow(arrow) => cell(&arrow.from).union(cell(&arrow.to)),
        }
    }
}

/// The cell at the start of `text`, and what follows it after a comma.
fn cell(text: &str) -> Option<([BigInt; 2], Option<&str>)> {
    let mut parts = text.splitn(3, ',');
    let mut number = || Some(parts.next()?.trim().parse::<Integer>().ok()?.0);
    Some(([number()?, number()?], parts.next()))
}

impl FromStr for Label {
    type Err = Error;

    fn from_str(text: &str) -> Result<Label> {
        let Some((cell, Some(words))) = cell(text) else {
            refuse!("{text:?} is not a label; write a cell and then the text, like 10,-4,eater")
        };
        Ok(Label { cell, text: words.into() })
    }
}

impl FromStr for Arrow {
    type Err = Error;

    fn from_str(text: &str) -> Result<Arrow> {
        match cell(text).and_then(|(from, rest)| Some((from, cell(rest?)?))) {
            Some((from, (to, None))) if from != to => Ok(Arrow { from, to }),
            _ => refuse!("{text:?} is not an arrow; write two different cells, like 0,0,10,-4"),
        }
    }
}

deserialize_as_spelled!(Label, Arrow);
