//! A rule on a grid, and a pattern under one.

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::rule::{Definition, Family, Period};
use crate::topology::{Plane, Seam};
use crate::{Bounds, Digest, Pattern, Point, Rect, Rule, State, Topology};

/// A rule together with the grid it runs on. It prints as `B3/S23:T30,20`. Clones are cheap.
///
/// Automata are equal if they do the same, whatever their names.
#[derive(Clone, Debug)]
pub struct Automaton {
    rule: Rule,
    topology: Arc<dyn Topology>,
}

impl Automaton {
    /// `rule` on `topology`.
    pub fn new(rule: Rule, topology: Arc<dyn Topology>) -> Automaton {
        Automaton { rule: rule.on(topology.size()), topology }
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The grid.
    pub fn topology(&self) -> &Arc<dyn Topology> {
        &self.topology
    }
}

impl PartialEq for Automaton {
    fn eq(&self, other: &Automaton) -> bool {
        self.rule == other.rule
            && (Arc::ptr_eq(&self.topology, &other.topology)
                || self.topology.identity() == other.topology.identity())
    }
}

impl Eq for Automaton {}

impl From<Rule> for Automaton {
    /// The rule on the infinite plane.
    fn from(rule: Rule) -> Automaton {
        Automaton::new(rule, Arc::new(Plane::INFINITE))
    }
}

impl Default for Automaton {
    /// Life on the infinite plane.
    fn default() -> Automaton {
        Rule::life().into()
    }
}

impl fmt::Display for Automaton {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.topology.suffix().as_str() {
            "" => write!(formatter, "{}", self.rule.name()),
            suffix => write!(formatter, "{}:{suffix}", self.rule.name()),
        }
    }
}

/// Everything that decides a pattern's future.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Snapshot {
    /// The rule and the grid.
    pub automaton: Automaton,
    /// The cells. Under a B0 rule, those that differ from the background.
    pub pattern: Pattern,
    /// The generation number. Under a rule that changes with time, such as a strobing B0 rule, it is
    /// part of the state.
    pub generation: BigUint,
}

/// Why a pattern cannot run under an automaton.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Misfit {
    #[error("state {state} does not exist in {rule}, which has {states} states")]
    State { state: State, states: usize, rule: String },
    #[error("a pattern of {width} by {height} cells does not fit the {grid} grid")]
    Size { width: BigUint, height: BigUint, grid: String },
    #[error("the pattern has cells outside the {grid} grid, whose center is (0, 0)")]
    Place { grid: String },
    #[error(
        "{rule} gives birth amid empty cells, which would fill an infinite grid; \
         use a finite one, such as torus:100x100 or, for a line, ring:100"
    )]
    Fills { rule: String },
    #[error("{cause}")]
    Edges { cause: String },
    #[error(
        "{rule} visits every cell in a random order, so it needs a finite grid, \
         such as torus:100x100 or, for a line, ring:100"
    )]
    Endless { rule: String },
}

impl Snapshot {
    /// `pattern` at generation 0.
    pub fn new(automaton: impl Into<Automaton>, pattern: Pattern) -> Snapshot {
        Snapshot { automaton: automaton.into(), pattern, generation: BigUint::ZERO }
    }

    /// The same cells at another generation number.
    pub fn at(self, generation: impl Into<BigUint>) -> Snapshot {
        Snapshot { generation: generation.into(), ..self }
    }

    /// Moves the cells by about so much: less, if that would change their phases under the rule.
    #[doc(hidden)]
    pub fn slide(&mut self, x: BigInt, y: BigInt) {
        let excess = self.automaton.rule.period().far_place(&x, &y);
        self.pattern = self.pattern.shift(x - excess.x, y - excess.y);
    }

    /// Moves the cells to the middle of the grid.
    #[doc(hidden)]
    pub fn center(&mut self) {
        if let Some(Bounds { x, y, width, height }) = self.pattern.bounds() {
            self.slide(-x - BigInt::from(width / 2u8), -y - BigInt::from(height / 2u8));
        }
        if !self.automaton.rule.period().is_uniform() && self.is_outside() {
            self.pattern = self.nudged_inside().unwrap_or_else(|| self.pattern.clone());
        }
    }

    /// The cells of a pattern that has been centered, but that keeping its phases has left over an edge. They are
    /// moved a period further or, where the grid's copies tile the plane, wrapped around.
    fn nudged_inside(&self) -> Option<Pattern> {
        let (period, topology) = (self.automaton.rule.period(), &self.automaton.topology);
        let shifts = Rect::new(0, 0, i64::from(period.x) + 1, i64::from(period.y) + 1).points();
        let mut moved = shifts
            .filter(|&shift| period.allows(shift, 0))
            .map(|by| self.pattern.shift(by.x, by.y));
        moved
            .find(|pattern| !Snapshot { pattern: pattern.clone(), ..self.clone() }.is_outside())
            .or_else(|| {
                let cells =
                    self.pattern.cells().ok().filter(|_| topology.seam() == Seam::Periodic)?;
                cells.map(|(at, state)| Some((topology.resolve(at)?, state))).collect()
            })
    }

    fn is_outside(&self) -> bool {
        matches!(self.check(), Err(Misfit::Place { .. }))
    }

    /// The same, if any are beyond its edge.
    #[doc(hidden)]
    pub fn center_if_outside(&mut self) {
        if self.is_outside() {
            self.center();
        }
    }

    /// Fails unless the rule has every state that is used and the grid holds every cell.
    pub fn check(&self) -> Result<(), Misfit> {
        let Automaton { rule, topology } = &self.automaton;
        let size = topology.size();
        if rule.definition().random_order.is_some() && !size.is_finite() {
            return Err(Misfit::Endless { rule: rule.name().into() });
        }
        if rule.fills_space() && !size.is_finite() {
            return Err(Misfit::Fills { rule: rule.name().into() });
        }
        self.automaton.check_state(self.pattern.max_state())?;
        if size.is_unbounded() {
            return Ok(());
        }
        topology.prepare(rule.range()).map_err(|cause| Misfit::Edges { cause })?;
        self.automaton.check_period()?;
        let Some(bounds) = self.pattern.bounds() else { return Ok(()) };
        let exceeds =
            |length: &BigUint, side: Option<u32>| side.is_some_and(|s| *length > s.into());
        if exceeds(&bounds.width, size.width) || exceeds(&bounds.height, size.height) {
            let (width, height) = (bounds.width, bounds.height);
            return Err(Misfit::Size { width, height, grid: size.to_string() });
        }
        // Along an infinite axis the cells may be anywhere.
        let (grid, ends) =
            (Bounds::from(size.rect()), [size.width, size.height].map(|side| side.is_some()));
        if ends[0] && (bounds.x < grid.x || bounds.right() > grid.right())
            || ends[1] && (bounds.y < grid.y || bounds.bottom() > grid.bottom())
        {
            return Err(Misfit::Place { grid: size.to_string() });
        }
        Ok(())
    }
}

impl Automaton {
    /// The digest of the rule and the grid together.
    #[doc(hidden)]
    pub fn digest(&self) -> Digest {
        Digest::of(format!("{}:{}", self.rule.digest(), self.topology.identity()))
    }

    /// The cell that any position stands for; `None` if it is always empty.
    #[doc(hidden)]
    pub fn cell_at(&self, position: Point) -> Result<Option<Point>, Misfit> {
        let depth = self.topology.size().depth(position).try_into().unwrap_or(u32::MAX);
        if depth == 0 {
            return Ok(Some(position));
        }
        self.topology.prepare(depth).map_err(|cause| Misfit::Edges { cause })?;
        Ok(self.topology.resolve(position))
    }

    /// Fails unless the cell at `point` exists and can hold `state`.
    pub fn check_cell(&self, point: Point, state: State) -> Result<(), Misfit> {
        let size = self.topology.size();
        if !size.contains(point) {
            return Err(Misfit::Place { grid: size.to_string() });
        }
        self.check_state(state)
    }

    /// Fails if the grid's edges are joined so that the rule's triangles, blocks or other phases do not meet.
    fn check_period(&self) -> Result<(), Misfit> {
        let (period, topology) = (self.rule.period(), &self.topology);
        let (size, grid) = (topology.size(), topology.size().rect());
        // A plugin's own phases have no pairs, and a mirror would put equal ones side by side.
        let Definition { family, period: own, .. } = *self.rule.definition();
        let has_pairs = family != Family::LuaPlugin || own.drifts || own.skew != 0;
        let fits = |outside: Point| match (topology.seam(), topology.resolve(outside)) {
            (Seam::Periodic, Some(inside)) => period.place(inside) == period.place(outside),
            (Seam::Mutual, Some(inside)) => {
                has_pairs
                    && topology.resolve(period.mate(inside))
                        == topology.resolve(period.mate(outside))
            }
            _ => true,
        };
        let beyond = [
            size.width.map(|_| Point::new(grid.right(), 0)),
            size.height.map(|_| Point::new(0, grid.bottom())),
        ];
        if period.is_uniform() || beyond.into_iter().flatten().all(fits) {
            return Ok(());
        }
        let (rule, suffix) = (self.rule.name(), topology.suffix());
        let Period { x, y, skew, .. } = period;
        let (pieces, advice) = match has_pairs {
            true => (
                if skew == 0 { "blocks" } else { "triangles" },
                "even sides and an even shift".into(),
            ),
            false => (
                "phases",
                format!(
                    "a width that is a multiple of {x}, and a height that is a multiple of {y}"
                ),
            ),
        };
        let cause = format!(
            "the {pieces} of {rule} do not meet across the edges of the grid {suffix}; use a torus with {advice}"
        );
        Err(Misfit::Edges { cause })
    }

    /// Fails unless the rule has this state.
    #[doc(hidden)]
    pub fn check_state(&self, state: State) -> Result<(), Misfit> {
        let states = self.rule.states();
        if usize::from(state) >= states {
            return Err(Misfit::State { state, states, rule: self.rule.name().into() });
        }
        Ok(())
    }
}
