//! What is said about a pattern.

use std::collections::BTreeMap;
use std::fmt;

use cellarium_core::{Integer, Rect};
use serde::{Deserialize, Serialize};

/// What a pattern is or becomes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// Nothing is left.
    Dies,
    /// It never changes.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats elsewhere.
    Spaceship,
    /// Periodic objects fly apart and never meet again.
    Ash,
    /// A stationary part emits spaceships.
    Gun,
    /// A moving part leaves debris or spaceships behind.
    Puffer,
    /// It keeps growing in some other way. This is evidence, not proof.
    Growing,
    /// A budget ran out.
    #[default]
    Unknown,
    /// It could not be read or run.
    Error,
}

impl Kind {
    /// Whether the whole pattern repeats and is not empty.
    pub fn is_periodic(self) -> bool {
        matches!(self, Kind::StillLife | Kind::Oscillator | Kind::Spaceship)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// What more can be said of a puffer, or of a pattern that is growing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    /// A puffer that leaves only spaceships.
    Rake,
    /// A puffer whose trail is one unbroken piece.
    Wickstretcher,
    /// It becomes copies of itself, and so does each of those.
    Replicator,
    /// Its population grows without bound, but keeps falling back to the same level.
    Sawtooth,
    /// Its population grows as the square of time.
    Quadratic,
}

/// The way that something moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Direction {
    /// Along a row of cells, or a line between triangles.
    Orthogonal,
    /// Halfway between two orthogonal directions.
    Diagonal,
    /// Any other way.
    Oblique,
}

/// How many objects a periodic pattern is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Structure {
    /// One.
    Strict,
    /// Several that have neighbors in common, though none needs another.
    Pseudo,
    /// Several, not all of them that close.
    Constellation,
}

/// The record of one pattern. A value that does not apply is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Classification {
    /// Where the pattern came from.
    pub name: Option<String>,
    /// The canonical rule, with its grid suffix.
    pub rule: Option<String>,
    /// What the pattern is or becomes.
    pub kind: Kind,
    /// The generations until the final behavior begins: 0 if the pattern already is of its kind.
    pub onset: Option<u64>,
    /// The least period of the pattern, or of a gun's or a puffer's working part; or the time that a replicator takes.
    pub period: Option<Integer>,
    /// How far it moves to the right in a period.
    pub dx: Option<Integer>,
    /// How far it moves down in a period.
    pub dy: Option<Integer>,
    /// In lowest terms: `c/4`, `2c/5`, `(2,1)c/6`.
    pub speed: Option<String>,
    /// The canonical name of a periodic pattern.
    pub apgcode: Option<String>,
    /// At the onset, or where the run ended.
    pub population: Option<Integer>,
    /// The least population of any phase.
    pub min_population: Option<u64>,
    /// The greatest population of any phase.
    pub max_population: Option<u64>,
    /// The mean population of the phases.
    pub mean_population: Option<f64>,
    /// The width of the box around all phases, or of a spaceship's widest phase.
    pub width: Option<i64>,
    /// The height of the box around all phases, or of a spaceship's tallest phase.
    pub height: Option<i64>,
    /// The generations until the pattern is a rotation or reflection of itself.
    #[serde(rename = "mod")]
    pub modulus: Option<u64>,
    /// The symmetry of each phase, such as `C1` or `D4_+1`.
    pub symmetry: Option<&'static str>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// The number of cells that ever change.
    pub rotor: Option<u64>,
    /// The number of non-zero cells that never change.
    pub stator: Option<u64>,
    /// The rotor's share of rotor and stator.
    pub volatility: Option<f64>,
    /// The share of the cells whose own period is the full one.
    pub strict_volatility: Option<f64>,
    /// The way that a spaceship or a puffer moves.
    pub direction: Option<Direction>,
    /// Whether it is one object or several.
    pub structure: Option<Structure>,
    /// The smallest rule with the same symmetry in which every phase is the same.
    pub min_rule: Option<String>,
    /// The largest such rule.
    pub max_rule: Option<String>,
    /// The smallest such rule that only counts neighbors, if there is one.
    pub min_totalistic_rule: Option<String>,
    /// The largest such rule that only counts neighbors, if there is one.
    pub max_totalistic_rule: Option<String>,
    /// By apgcode, the objects that it ends up as, or that a gun or a puffer makes in a period.
    pub objects: Option<BTreeMap<String, u64>>,
    /// About which power of time a growing population follows.
    pub exponent: Option<f64>,
    /// Why something is not known, or a remark that no other key has room for.
    pub detail: Option<String>,
    /// What refines its kind.
    pub form: Option<Form>,
    /// Where the action is in the end: a gun's stationary part, or all phases of what stays.
    #[serde(skip)]
    pub action: Option<Rect>,
    /// How many generations it took to tell, or were run in vain.
    #[serde(skip)]
    pub generations: u64,
    /// Whether more memory might have told more.
    #[doc(hidden)]
    #[serde(skip)]
    pub lacked_memory: bool,
}

impl Classification {
    /// The record of a pattern whose time ran out before it was loaded.
    #[doc(hidden)]
    pub fn unloaded(name: String) -> Classification {
        let detail = Some("out of time while loading; raise --time".into());
        Classification { name: Some(name), detail, ..Classification::default() }
    }

    /// The keys of a record, in order.
    pub fn keys() -> Vec<String> {
        let blank = serde_json::json!(Classification::default());
        blank.as_object().expect("a record serializes as a map").keys().cloned().collect()
    }
}
