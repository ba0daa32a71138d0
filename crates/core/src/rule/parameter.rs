//! The settings of a plugin.

use std::fmt;

use serde::Serialize;

/// The value of one of a rule's parameters. It prints as a rule string spells it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Parameter {
    Boolean(bool),
    Integer(i64),
    Number(f64),
    Text(String),
}

impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Parameter::Boolean(value) => value.fmt(formatter),
            Parameter::Integer(value) => value.fmt(formatter),
            // This form has an exponent where it would otherwise be long. Adding zero turns -0 into 0.
            Parameter::Number(value) => {
                format!("{:?}", value + 0.0).trim_end_matches(".0").fmt(formatter)
            }
            Parameter::Text(value) => value.fmt(formatter),
        }
    }
}
