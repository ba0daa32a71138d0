//! What is said about a find.

use std::fmt;

use cellarium_analysis::classify::speed;
use cellarium_core::{Cell, Point, Snapshot};
use cellarium_notation::pattern::rle;
use serde::Serialize;

use super::plan::{Plan, Value};
use crate::error::Error;

/// What the pattern is in a range of rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back in place.
    Oscillator,
    /// It comes back elsewhere.
    Spaceship,
    /// It becomes the target.
    Predecessor,
}

/// A range of rules that all run the pattern alike, until it comes back or becomes the target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// What the pattern is there.
    pub kind: Kind,
    /// The generations that it takes.
    pub period: u64,
    /// How far the left side of its box moves to the right meanwhile. An empty target has no box.
    pub dx: Option<i64>,
    /// How far the top of its box moves down.
    pub dy: Option<i64>,
    /// A spaceship's speed, in lowest terms.
    pub speed: Option<String>,
    /// The smallest rule of the range.
    pub min_rule: String,
    /// The largest.
    pub max_rule: String,
    /// The least population of any phase, leaving out a target.
    pub min_population: u64,
    /// The first of the smallest phases, or the pattern that becomes the target. Under a strobing rule it is one
    /// of an even generation.
    pub rle: String,
    /// The cells of `rle`.
    #[serde(skip)]
    pub(super) cells: Vec<Cell>,
}

impl Record {
    /// The keys, in order.
    pub const KEYS: [&'static str; 9] =
        ["kind", "period", "dx", "dy", "speed", "min_rule", "max_rule", "min_population", "rle"];

    pub(super) fn new(
        plan: &Plan,
        values: &[Value],
        (shift, period): (Option<Point>, u64),
        min_population: u32,
        cells: Vec<Cell>,
    ) -> Record {
        let kind = match shift {
            _ if plan.target.is_some() => Kind::Predecessor,
            Some(Point::ORIGIN) if period == 1 => Kind::StillLife,
            Some(Point::ORIGIN) => Kind::Oscillator,
            _ => Kind::Spaceship,
        };
        let [min_rule, max_rule] = plan.range(values);
        Record {
            kind,
            period,
            dx: shift.map(|shift| shift.x),
            dy: shift.map(|shift| shift.y),
            speed: shift
                .filter(|_| kind == Kind::Spaceship)
                .map(|it| speed(it, period, plan.lattice)),
            min_rule,
            max_rule,
            min_population: min_population.into(),
            rle: rle::line_of_cells(cells.iter().copied(), plan.states),
            cells,
        }
    }

    /// The cells of `rle` under `min_rule`.
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        let rule = cellarium_notation::rule::parse(&self.min_rule)
            .ok_or(Error::Nothing("rules of that name"))??;
        Ok(Snapshot::new(rule, self.cells.iter().copied().collect()))
    }

    /// A record in which every key has a value, for a query to be tried on.
    pub(super) fn typical() -> Record {
        let [speed, min_rule, max_rule, rle] =
            ["c/4", "B3/S23", "B3/S23", "bo$2bo$3o!"].map(String::from);
        let (kind, dx, dy, speed) = (Kind::Spaceship, Some(1), Some(1), Some(speed));
        Record {
            kind,
            period: 4,
            dx,
            dy,
            speed,
            min_rule,
            max_rule,
            min_population: 5,
            rle,
            cells: Vec::new(),
        }
    }

    pub(super) fn shift(&self) -> Point {
        Point::new(self.dx.unwrap_or(0), self.dy.unwrap_or(0))
    }
}

impl fmt::Display for Record {
    /// A few words, such as `c/4 spaceship of period 4, 5 cells, in B3/S23`.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Record { period, min_rule, .. } = self;
        match (self.kind, &self.speed) {
            (Kind::StillLife, _) => write!(formatter, "still life"),
            (Kind::Predecessor, _) => write!(formatter, "predecessor at distance {period}"),
            (_, Some(speed)) => write!(formatter, "{speed} spaceship of period {period}"),
            (_, None) => write!(formatter, "oscillator of period {period}"),
        }?;
        let cells = self.cells.len();
        write!(formatter, ", {cells} cell{}, in {min_rule}", if cells == 1 { "" } else { "s" })
    }
}
