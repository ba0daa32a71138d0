//! Rules, each together with its grid.

use std::collections::BTreeMap;

use cellarium_core::Automaton;
use cellarium_core::rule::Parameter;
use cellarium_io::{Library, save_rule};
use cellarium_search::rule_space::{self, RuleRange};
use mlua::{IntoLua, Lua, Result, Table, Value};

use super::setting::{Choice, Setting};
use super::source::seed_or_random;
use crate::call::{Call, Members, as_object, path};
use crate::data::to_lua;
use crate::error::{OrFault, fault};
use crate::plugin;
use crate::script::Host;

/// `ca.rules` lists at most this many.
const MAX_LISTED: u64 = 1 << 18;

#[derive(Clone)]
pub(super) struct Rule(pub Automaton);

pub(super) fn add_members(class: &mut Members<Rule>) {
    class.field("name", |this| this.0.rule().name().to_owned());
    class.field("family", |this| this.0.rule().definition().family.to_string());
    class.field("states", |this| this.0.rule().states());
    class.field("range", |this| this.0.rule().range());
    class.field("lattice", |this| this.0.rule().lattice().geometry().name);
    class.field("width", |this| this.0.topology().size().width);
    class.field("height", |this| this.0.topology().size().height);
    class.field("chance", |this| this.0.rule().has_chance());
    class.field("parameters", |this| Parameters(this.0.rule().definition().parameters.clone()));
    class.method("neighbors", neighbors);
    class.method("explain", |this, call| {
        to_lua(call.lua, &Host::of(call.lua).library.explain(&this.0))
    });
    class.method("save", |this, call| {
        save_rule(this.0.rule(), &call.next("path", path)?).or_fault()
    });
    class.method("__tostring", |this, _| Ok(this.0.to_string()));
    class.function("__concat", |call| Ok(call.value().to_string()? + &call.value().to_string()?));
    class.function("__eq", equals);
}

struct Parameters(BTreeMap<String, Parameter>);

impl IntoLua for Parameters {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        let table = lua.create_table()?;
        for (name, value) in self.0 {
            table.raw_set(name, plugin::rule::parameters::to_lua(lua, &value)?)?;
        }
        Ok(Value::Table(table))
    }
}

impl IntoLua for Rule {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        lua.create_any_userdata(self).map(Value::UserData)
    }
}

impl Rule {
    /// Another rule on the same grid.
    fn with(&self, rule: cellarium_core::Rule) -> Rule {
        Rule(Library::change_rule(&self.0, rule.into()))
    }
}

fn read(lua: &Lua, value: &Value, topology: Option<String>) -> Result<Rule> {
    let rule = Some(match value {
        Value::Table(table) => Choice::Ready(define(lua, table)?.into()),
        _ => Choice::read(value)?,
    });
    Setting { rule, topology }.automaton(lua, &Automaton::default()).map(Rule)
}

/// The rule in a script's table. Meanwhile the prelude's `math.random` refuses to draw.
fn define(lua: &Lua, table: &Table) -> Result<cellarium_core::Rule> {
    let internals: Table = lua.named_registry_value("internals")?;
    let was_defining: bool = internals.get("is_defining_rule")?;
    internals.set("is_defining_rule", true)?;
    let rule = plugin::rule::define(lua, table);
    let rule = internals.set("is_defining_rule", was_defining).and(rule)?;
    let library = &Host::of(lua).library;
    library.warn_once(library.namesake_warning(&rule, "the script").into_iter().collect());
    Ok(rule)
}

pub(super) fn new(call: &mut Call) -> Result<Rule> {
    read(call.lua, &call.value(), call.get("topology")?)
}

/// Every rule from a smallest to a largest.
pub(super) fn range(call: &mut Call) -> Result<Table> {
    let lua = call.lua;
    let smallest = call.next("smallest", |rule| read(lua, rule, None))?;
    let largest = call.next("largest", |rule| read(lua, rule, None))?;
    let span = RuleRange::new(smallest.0.rule(), largest.0.rule(), false).or_fault()?;
    let size = span.size().filter(|&size| size <= MAX_LISTED).ok_or_else(|| {
        fault(format!(
            "the range has over {MAX_LISTED} rules; `ca.sweep` can draw from it with `random`"
        ))
    })?;
    let (rules, host) = (lua.create_table()?, Host::of(lua));
    for index in 0..size {
        host.engine.cancel.check().or_fault()?;
        rules.raw_push(largest.with(span.get(index).or_fault()?))?;
    }
    Ok(rules)
}

pub(super) fn random(call: &mut Call) -> Result<Rule> {
    let mut options = call.options()?;
    let family = options.get("family")?.unwrap_or_default();
    let seed = seed_or_random(call.lua, &mut options)?;
    options.finish()?;
    Ok(Rule(rule_space::random(family, &seed, 0).into()))
}

fn neighbors(this: &Rule, _: &mut Call) -> Result<Vec<Rule>> {
    let rules = rule_space::neighbors(this.0.rule()).or_fault()?;
    Ok(rules.into_iter().map(|rule| this.with(rule)).collect())
}

fn equals(call: &mut Call) -> Result<bool> {
    let [ours, theirs] =
        [call.value(), call.value()].map(|rule| Some(as_object::<Rule>(&rule)?.0.clone()));
    Ok(ours == theirs)
}
