//! `parameters { name = default }`, by which a rule string sets a plugin's numbers.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use cellarium_core::Digest;
use cellarium_core::rule::Parameter;
use cellarium_notation::rule::parameters::{Settings, is_spellable, spell};
use mlua::{Function, IntoLua, Lua, Result, Value};

use crate::call::table;
use crate::error::{fault, unknown, wrong};

/// The most parameters, and the most bytes in the name or the text of one.
const MAX_PARAMETERS: usize = 64;
const MAX_LENGTH: usize = 200;

/// The parameters that a plugin has declared so far. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Parameters {
    settings: Rc<Settings>,
    /// The default and the value of each.
    declared: Rc<RefCell<BTreeMap<String, [Parameter; 2]>>>,
    /// Whether `seed` is among them only because any rule may have chance.
    is_seed_implied: Rc<Cell<bool>>,
}

impl Parameters {
    pub fn new(settings: &[(String, String)]) -> Parameters {
        Parameters { settings: Rc::new(settings.into()), ..Parameters::default() }
    }

    /// The Lua function, which gives a table of the values. A name that it lacks is an error to read.
    pub fn function(&self, lua: &Lua) -> Result<Function> {
        let this = self.clone();
        lua.create_function(move |lua, defaults: Value| {
            let (values, mut names) = (lua.create_table()?, Vec::new());
            let mut entries = table(&defaults)?
                .pairs()
                .take(MAX_PARAMETERS + 1)
                .collect::<Result<Vec<(Value, Value)>>>()?;
            entries.sort_by_key(|(name, _)| name.as_string().map(|it| it.to_string_lossy()));
            for (name, default) in entries {
                names.push(identifier(&name)?);
                let value = this.declare(&names[names.len() - 1], parameter(&default)?)?;
                values.raw_set(name, to_lua(lua, &value)?)?;
            }
            let missing = lua.create_function(move |_, (_, name): (Value, Value)| {
                Err::<(), _>(unknown("parameter", &name.to_string()?, &names))
            })?;
            values.set_metatable(Some(lua.create_table_from([("__index", missing)])?))?;
            Ok(values)
        })
    }

    /// Adds a parameter, and gives its value.
    fn declare(&self, name: &str, default: Parameter) -> Result<Parameter> {
        let given = self.settings.iter().find(|setting| setting.0 == name);
        let value = given.map_or(Ok(default.clone()), |(_, text)| read(name, text, &default))?;
        let mut declared = self.declared.borrow_mut();
        if declared.len() >= MAX_PARAMETERS && name != "seed" {
            return Err(fault(format!("a rule may have at most {MAX_PARAMETERS} parameters")));
        }
        declared.insert(name.into(), [default, value.clone()]);
        Ok(value)
    }

    /// The seed of the rule's draws. If the plugin has not declared one, it gets one with this default.
    pub fn seed(&self, default: Option<Parameter>) -> Result<u64> {
        let declared = self.declared.borrow().get("seed").map(|[_, value]| value.clone());
        self.is_seed_implied.set(declared.is_none());
        let seed = declared
            .map_or_else(|| self.declare("seed", default.unwrap_or(Parameter::Integer(0))), Ok)?;
        let digest = Digest::of(seed.to_string()).to_string();
        Ok(u64::from_str_radix(&digest[..16], 16).expect("a digest is hexadecimal"))
    }

    /// The rule's canonical name and the value of each parameter. It fails if the rule string sets any other.
    pub fn finish(
        &self,
        name: &str,
        has_chance: bool,
    ) -> Result<(String, BTreeMap<String, Parameter>)> {
        let mut declared = self.declared.take();
        // Some values of its parameters may take the chance out of a rule. It still takes a seed then.
        let has_seed = self.settings.iter().any(|setting| setting.0 == "seed");
        if !(has_chance || has_seed && declared.len() > 1) && self.is_seed_implied.get() {
            declared.remove("seed");
        }
        if let Some((stray, _)) = self.settings.iter().find(|it| !declared.contains_key(&it.0)) {
            return Err(match declared.is_empty() {
                true => fault(format!("unknown parameter `{stray}`; this rule has none")),
                false => unknown("parameter", stray, &Vec::from_iter(declared.keys())),
            });
        }
        let spelled =
            declared.iter().map(|(name, both)| (name, both.each_ref().map(Parameter::to_string)));
        let changed = spelled.filter(|(_, [default, value])| default != value);
        let name =
            spell(name, &Vec::from_iter(changed.map(|(name, [_, value])| (name.clone(), value))));
        Ok((name, declared.into_iter().map(|(name, [_, value])| (name, value)).collect()))
    }
}

fn identifier(name: &Value) -> Result<String> {
    let is_word =
        |it: &String| it.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let word = name.as_string().map(|it| it.to_string_lossy());
    word.filter(|it| (1..=MAX_LENGTH).contains(&it.len()) && is_word(it))
        .ok_or_else(|| wrong("a parameter's name of letters, digits and `_`", name))
}

/// A Lua value as the value of a parameter.
pub(super) fn parameter(value: &Value) -> Result<Parameter> {
    Ok(match *value {
        Value::Boolean(flag) => Parameter::Boolean(flag),
        Value::Integer(number) => Parameter::Integer(number),
        Value::Number(number) if number.is_finite() => Parameter::Number(number),
        Value::String(ref text) if text.as_bytes().len() <= MAX_LENGTH => {
            Parameter::Text(text.to_string_lossy())
        }
        _ => return Err(wrong("a finite number, a boolean or a short string", value)),
    })
}

/// A parameter as a Lua value.
pub(crate) fn to_lua(lua: &Lua, value: &Parameter) -> Result<Value> {
    match value {
        Parameter::Boolean(flag) => flag.into_lua(lua),
        Parameter::Integer(number) => number.into_lua(lua),
        Parameter::Number(number) => number.into_lua(lua),
        Parameter::Text(text) => text.as_str().into_lua(lua),
    }
}

/// The value that `text` gives a parameter of the same kind as its default.
fn read(name: &str, text: &str, default: &Parameter) -> Result<Parameter> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
    // One value has one type, however it is written, so that the canonical rule is the same rule.
    let whole = text
        .parse()
        .ok()
        .or(number.filter(|it| it.fract() == 0.0 && it.abs() < 9e15).map(|it| it as i64));
    let word = (is_spellable(text) && (1..=MAX_LENGTH).contains(&text.len()))
        .then(|| Parameter::Text(text.into()));
    let (value, expected) = match default {
        _ if name == "seed" => (
            whole.map(Parameter::Integer).or(word.filter(|_| number.is_none())),
            "a whole number or a word",
        ),
        Parameter::Boolean(_) => {
            (text.to_lowercase().parse().ok().map(Parameter::Boolean), "true or false")
        }
        Parameter::Integer(_) => {
            (whole.map(Parameter::Integer).or(number.map(Parameter::Number)), "a number")
        }
        Parameter::Number(_) => (number.map(Parameter::Number), "a number"),
        Parameter::Text(_) => (word, "a word of letters, digits and any of _-+./"),
    };
    let advice = if text.contains("..") { "; only sweep takes a range" } else { "" };
    value.filter(|_| !text.contains("..")).ok_or_else(|| {
        let text = cellarium_notation::error::shorten(text);
        fault(format!("the parameter `{name}` must be {expected}, not `{text}`{advice}"))
    })
}
