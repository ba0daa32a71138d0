//! Topology plugins.
//!
//! Gluing cannot fail while an engine runs, so the plugin is asked at load about every position
//! that the rule can reach from the grid.

use std::sync::Arc;

use cellarium_core::topology::Size;
use cellarium_core::{Point, Rect, Topology};
use foldhash::HashMap;
use mlua::{Result, Value};

use super::sandbox::{Sandbox, Source, at_function};
use crate::big::integer;
use crate::call::function;
use crate::data::describe;
use crate::error::{Report, fault};
use crate::fields::Fields;

/// The rim around a plugin's grid may have this many positions.
const MAX_RIM: i64 = 1 << 22;

/// Gluing the whole rim may take this many Lua instructions.
const MAX_INSTRUCTIONS: u64 = 1_000_000_000;

struct Glued {
    name: String,
    size: Size,
    rim: HashMap<Point, Point>,
}

/// The topology in a plugin's file, for a rule of this `range`.
pub(super) fn load(source: &Source, size: Option<Size>, range: u32) -> Result<Arc<dyn Topology>> {
    let sandbox = Sandbox::open(source)?;
    let mut fields = Fields::new("field", Some(&sandbox.table))?;
    fields.get::<String>("name")?;
    fields.get::<String>("description")?;
    let usual = (fields.get("width")?.unwrap_or(0), fields.get("height")?.unwrap_or(0));
    let glue = fields.read("glue", function)?;
    fields.finish()?;
    let glue = glue.ok_or_else(|| fault("a topology needs the function `glue`"))?;

    let (name, size) = (source.stem(), size.unwrap_or(Size::new(usual.0, usual.1)));
    if !size.is_finite() {
        return Err(fault(format!("the grid needs a width and a height, as in {name}:60x40")));
    }
    let Rect { width, height, .. } = size.rect();
    let (grid, range) = (Rect::new(0, 0, width, height), i64::from(range));
    if 2 * range * (width + height + 2 * range) > MAX_RIM {
        return Err(fault(format!("a plugin's grid may have at most {MAX_RIM} cells around it")));
    }
    let sides = [
        Rect::new(-range, -range, width + 2 * range, range),
        Rect::new(-range, 0, range, height),
        Rect::new(width, 0, range, height),
        Rect::new(-range, height, width + 2 * range, range),
    ];
    let mut rim = HashMap::default();
    for outside @ Point { x, y } in sides.into_iter().flat_map(Rect::points) {
        let input =
            || format!("from glue with x = {x}, y = {y}, width = {width}, height = {height}");
        let (to_x, to_y): (Value, Value) = (sandbox.call(&glue, (x, y, width, height)))
            .map_err(|error| fault(format!("{}\n  {}", Report::of(&error).message, input())))?;
        if sandbox.instructions() > MAX_INSTRUCTIONS {
            return Err(at_function(&glue, "gluing the edges takes too many instructions"));
        } else if to_x.is_nil() && to_y.is_nil() {
            continue;
        }
        let word = |value: &Value| i64::try_from(integer(value).ok()?).ok();
        let cell = word(&to_x).zip(word(&to_y)).map(|(x, y)| Point::new(x, y));
        let cell = cell.filter(|&cell| grid.contains(cell)).ok_or_else(|| {
            let (found, input) = (format!("{}, {}", describe(&to_x), describe(&to_y)), input());
            at_function(
                &glue,
                format!("expected a cell of the grid or nil, but got {found}\n  {input}"),
            )
        })?;
        rim.insert(outside, cell);
    }
    Ok(Arc::new(Glued { name, size, rim }))
}

impl Topology for Glued {
    fn suffix(&self) -> String {
        let Rect { width, height, .. } = self.size.rect();
        format!("{}:{width}x{height}", self.name)
    }

    fn size(&self) -> Size {
        self.size
    }

    fn glue(&self, outside: Point) -> Option<Point> {
        self.rim.get(&outside).copied()
    }
}

impl std::fmt::Debug for Glued {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.suffix())
    }
}
