//! Pictures, animations, plots and galleries.

mod plots;

use std::path::PathBuf;

use cellarium_render::{self as render, Coloring, Gallery, ThemeChoice, own_name};
use mlua::{AnyUserData, Lua, Result, Table, Value};
pub(super) use plots::{heatmap, plot};

use super::output::record;
use super::setting::{self, Choice, Setting};
use super::source;
use crate::call::{Call, Members, each, path, table};
use crate::data::to_lua;
use crate::error::{OrFault, fault, wrong};
use crate::fields::Fields;
use crate::plugin;
use crate::script::Host;

/// Loads a theme that is named but not built in.
fn find_theme(lua: &Lua, theme: &mut Option<ThemeChoice>) -> Result<()> {
    if let Some(ThemeChoice::Named(name)) = theme {
        *theme = Some(ThemeChoice::Custom(plugin::theme(&Host::of(lua).library, name).or_fault()?));
    }
    Ok(())
}

/// The options that are left, as those of a picture.
fn picture_options(lua: &Lua, mut fields: Fields) -> Result<render::Options> {
    let coloring: Option<Coloring> = fields.get("colors")?;
    let mut options: render::Options = fields.rest()?;
    coloring.unwrap_or_default().apply(&mut options);
    find_theme(lua, &mut options.theme)?;
    Ok(options)
}

/// One pattern, or a list of them. A list of lists is the cells of one.
fn sources(given: Value) -> Result<Vec<Value>> {
    match given.as_table().map(|list| list.raw_get(1)).transpose()? {
        Some(Value::String(_) | Value::UserData(_)) => each(&given, |one| Ok(one.clone())),
        _ => Ok(vec![given]),
    }
}

pub(super) fn render(call: &mut Call) -> Result<Value> {
    let (lua, host) = (call.lua, Host::of(call.lua));
    let (given, path, mut fields) = (call.value(), call.next("path", path)?, call.options()?);
    let rules = fields.read("rule", |rules| each(rules, |rule| Choice::read(rule).map(Some)))?;
    let (mut setting, engine) = (Setting::read(&mut fields)?, setting::engine(lua, &mut fields)?);
    let (options, rules) = (picture_options(lua, fields)?, rules.unwrap_or(vec![None]));
    let mut panels = Vec::new();
    for (place, given) in (1..).zip(sources(given)?) {
        for rule in &rules {
            setting.rule = rule.clone();
            let document = source::read_under(lua, &given, &setting)?;
            let called =
                given.as_string().map_or(format!("{place}"), |text| text.to_string_lossy());
            panels.push((own_name(document.name.as_deref(), &called), document.snapshot));
        }
    }

    let mut bar = None;
    let progress =
        |done, total| bar.get_or_insert_with(|| host.console.progress(Some(total), "frames"))(done);
    let summary = render::render_panels(&panels, &path, &options, &engine, progress).or_fault()?;
    to_lua(lua, &summary)
}

/// An animation that a script feeds; empty once it is finished.
pub(super) struct Animation(Option<render::Animation>);

pub(super) fn add_members(class: &mut Members<Animation>) {
    class.field("finished", |this| this.0.is_none());
    class.function("add", add);
    class.function("finish", finish);
}

pub(super) fn animation(call: &mut Call) -> Result<AnyUserData> {
    let path = call.next("path", path)?;
    let options = picture_options(call.lua, call.options()?)?;
    let animation = render::Animation::create(&path, &options).or_fault()?;
    call.lua.create_any_userdata(Animation(Some(animation)))
}

const FINISHED: &str = "the animation is already finished";

fn add(call: &mut Call) -> Result<()> {
    let (mut this, lua) = (call.object::<Animation>()?.borrow_mut::<Animation>()?, call.lua);
    let frame = call.next("frame", |frame| source::read(lua, frame))?.snapshot;
    let has_text = |metatable: Table| metatable.contains_key("__tostring").unwrap_or(false);
    let label = call.optional("label", |label| match label {
        Value::String(_) | Value::Integer(_) | Value::Number(_) | Value::UserData(_) => {
            label.to_string()
        }
        Value::Table(table) if table.metatable().is_some_and(has_text) => label.to_string(),
        other => Err(wrong("text or a number", other)),
    })?;
    this.0.as_mut().ok_or(FINISHED).or_fault()?.add(&frame, label.as_deref()).or_fault()
}

fn finish(call: &mut Call) -> Result<Value> {
    let animation = call.object::<Animation>()?.borrow_mut::<Animation>()?.0.take();
    to_lua(call.lua, &animation.ok_or(FINISHED).or_fault()?.finish().or_fault()?)
}

pub(super) fn gallery(call: &mut Call) -> Result<PathBuf> {
    let lua = call.lua;
    let (rows, folder) = (call.next("rows", table)?, call.next("folder", path)?);
    let mut options = call.options()?;
    let title = options.get::<String>("title")?.unwrap_or("Gallery".into());
    let engine = setting::engine(lua, &mut options)?;
    options.finish()?;

    let is_error = |row: Result<Table>| {
        row.and_then(|row| row.get::<String>("kind")).is_ok_and(|kind| kind == "error")
    };
    if rows.raw_len() > 0 && rows.sequence_values().all(is_error) {
        return Err(fault("no pattern was read, so the gallery is left as it was"));
    }
    let mut gallery = Gallery::create(folder, &title, &engine).or_fault()?;
    for (place, row) in (1..).zip(rows.sequence_values::<Value>()) {
        let row = row?;
        let mut facts = record(&row)?;
        facts.shift_remove("pattern");
        let pattern = table(&row)?.get::<Option<Value>>("pattern")?;
        let pattern = pattern.map(|pattern| source::read(lua, &pattern)).transpose()?;
        let name = ["name", "apgcode", "rule"].iter().find_map(|&key| facts.get(key)?.as_str());
        let name = name.map_or_else(|| format!("{place}"), String::from);
        let (own, comments) =
            pattern.as_ref().map_or((None, &[][..]), |it| (it.name.as_deref(), &it.comments));
        let cells = pattern.as_ref().map(|pattern| &pattern.snapshot);
        gallery.add_named(&name, own, comments, cells, &facts).or_fault()?;
    }
    gallery.finish().or_fault()
}
