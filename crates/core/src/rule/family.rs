//! The families of rules.

use std::fmt;

use serde::Serialize;

/// The notation that a rule is written in. It prints as records spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Family {
    #[serde(rename = "Life-like")]
    LifeLike,
    #[serde(rename = "von Neumann")]
    VonNeumann,
    #[serde(rename = "hex")]
    Hex,
    #[serde(rename = "isotropic")]
    Isotropic,
    #[serde(rename = "isotropic hex")]
    IsotropicHex,
    #[serde(rename = "MAP")]
    Map,
    Wolfram,
    Generations,
    #[serde(rename = "Larger than Life")]
    LargerThanLife,
    #[serde(rename = "HROT")]
    Hrot,
    History,
    Super,
    Investigator,
    #[serde(rename = "hex tripod")]
    Tripod,
    Margolus,
    #[serde(rename = "partitioned")]
    Partitioned,
    #[serde(rename = "elementary")]
    Elementary,
    #[serde(rename = "totalistic line")]
    TotalisticLine,
    #[serde(rename = "JvN")]
    Jvn,
    #[serde(rename = "BSFKL")]
    Bsfkl,
    #[serde(rename = "extended Generations")]
    ExtendedGenerations,
    #[serde(rename = "deficient")]
    Deficient,
    #[serde(rename = "triangular")]
    Triangular,
    #[serde(rename = "alternating")]
    Alternating,
    #[serde(rename = "rule table")]
    RuleTable,
    #[serde(rename = "rule tree")]
    RuleTree,
    #[serde(rename = "Lua plugin")]
    LuaPlugin,
    #[serde(rename = "Rust closure")]
    Closure,
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}
