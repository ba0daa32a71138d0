//! The settings that follow a plugin's name: `ForestFire(growth=0.05,seed=7)`.

use nom::Parser;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, multispace0};
use nom::combinator::{cut, opt};
use nom::multi::separated_list0;
use nom::sequence::{delimited, separated_pair, terminated};

use crate::error::{Error, Fault, Result, shorten};
use crate::syntax::{Parsed, text, whole};

/// The name of each parameter that is set, and its value as it is written.
pub type Settings = Vec<(String, String)>;

/// What comes before the brackets, and what is in them. `None` unless `rule` ends in settings.
pub fn split(rule: &str) -> Option<(&str, &str)> {
    let (name, list) = rule.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    (list.contains('=') || list.trim().is_empty() || name.ends_with(".lua"))
        .then_some((name.trim_end(), list))
}

/// Reads the `list` in the brackets of `rule`.
pub fn parse(rule: &str, list: &str) -> Result<Settings> {
    let setting = separated_pair(name, cut(char('=')), cut(value));
    let settings = terminated(separated_list0(char(','), setting), (opt(char(',')), multispace0));
    let placed = |error: Error| error.within(format_args!("rule {}", shorten(rule)));
    let settings = whole(list.as_bytes(), settings).map_err(|fault| {
        let advice = "write each parameter as name=value, with commas between them";
        placed(fault.or_advise(advice).in_text(rule.as_bytes()))
    })?;
    match (1..settings.len()).find(|&at| settings[..at].iter().any(|it| it.0 == settings[at].0)) {
        Some(at) => Err(placed(Error::new(format!("`{}` is set twice", shorten(&settings[at].0))))),
        None => Ok(settings),
    }
}

/// The canonical form of a rule with these settings.
pub fn spell(name: &str, settings: &[(String, String)]) -> String {
    let list: Vec<String> =
        settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
    if list.is_empty() { name.into() } else { format!("{name}({})", list.join(",")) }
}

/// Whether a value can stand in a rule string, which in turn stands in the headers of files.
pub fn is_spellable(value: &str) -> bool {
    value.chars().all(|letter| letter.is_alphanumeric() || "_-+./".contains(letter))
}

fn name(input: &[u8]) -> Parsed<'_, String> {
    let word = take_while1(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_');
    delimited(multispace0, word, multispace0).map(text).parse(input)
}

fn value(input: &[u8]) -> Parsed<'_, String> {
    let missing = |_: nom::Err<Fault>| Fault::new(&input[..0], "the value is missing");
    let (rest, value) = take_while1(|byte| byte != b',').parse(input).map_err(missing)?;
    Ok((rest, text(value).trim_matches(['"', '\'', '“', '”']).into()))
}
