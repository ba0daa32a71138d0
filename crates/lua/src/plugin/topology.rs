//! Topology plugins.
//!
//! Gluing cannot fail while an engine runs, so the plugin is asked beforehand about every position
//! that the rule can reach from the grid. It is asked again for a rule of longer range.

use std::sync::{Arc, PoisonError, RwLock};

use cellarium_core::topology::Size;
use cellarium_core::{Point, Rect, Topology};
use foldhash::HashMap;
use mlua::{Function, Result, Value};

use super::meter::limit_loading;
use super::sandbox::{PluginFile, Sandbox, at_function};
use crate::big::integer;
use crate::call::function;
use crate::error::{describe, fault, message_of};

/// The rim around a plugin's grid may have this many positions.
const MAX_RIM: i64 = 1 << 22;

/// Gluing the whole rim may take this many Lua instructions.
const MAX_INSTRUCTIONS: u64 = 1_000_000_000;

struct Glued {
    source: Arc<PluginFile>,
    size: Size,
    rim: RwLock<Rim>,
}

/// The plugin's answers for all positions up to some depth outside the grid.
#[derive(Default)]
struct Rim {
    depth: u32,
    cells: HashMap<Point, Point>,
}

/// The plugin's function, its usual size, and the sandbox that they live in.
fn open(source: &PluginFile) -> Result<(Function, Size, Sandbox)> {
    let sandbox = Sandbox::open(source)?;
    let mut fields = sandbox.fields()?;
    let usual = Size::new(fields.get("width")?.unwrap_or(0), fields.get("height")?.unwrap_or(0));
    let glue = fields.read("glue", function)?;
    fields.finish()?;
    Ok((glue.ok_or_else(|| fault("a topology needs the function `glue`"))?, usual, sandbox))
}

/// The topology in a plugin's file.
pub(super) fn load(source: &Arc<PluginFile>, size: Option<Size>) -> Result<Arc<dyn Topology>> {
    let size = size.unwrap_or(open(source)?.1);
    if !size.is_finite() {
        let name = source.stem();
        return Err(fault(format!("the grid needs a width and a height, as in {name}:60x40")));
    }
    Ok(Arc::new(Glued { source: source.clone(), size, rim: RwLock::default() }))
}

impl Glued {
    /// Asks the plugin about the positions between the rim's old depth and the new one.
    fn deepen(&self, rim: &mut Rim, depth: u32) -> Result<()> {
        let Rect { width, height, .. } = self.size.rect();
        let (grid, range) = (Rect::new(0, 0, width, height), i64::from(depth));
        if (2 * range).saturating_mul(width + height + 2 * range) > MAX_RIM {
            return Err(fault(format!(
                "a plugin's grid may have at most {MAX_RIM} cells around it"
            )));
        }
        let (glue, _, sandbox) = open(&self.source)?;
        let (known, outer) = (grid.grow(rim.depth.into()), grid.grow(range));
        let thickness = known.x - outer.x;
        let sides = [
            Rect { height: thickness, ..outer },
            Rect { x: outer.x, width: thickness, ..known },
            Rect { x: known.right(), width: thickness, ..known },
            Rect { y: known.bottom(), height: thickness, ..outer },
        ];
        let size = format!("width = {width}, height = {height}");
        for outside @ Point { x, y } in sides.into_iter().flat_map(Rect::points) {
            let with_input = |text| format!("{text}\n  from glue with x = {x}, y = {y}, {size}");
            let (to_x, to_y): (Value, Value) = (sandbox.call(&glue, (x, y, width, height)))
                .map_err(|error| fault(with_input(message_of(&error))))?;
            if sandbox.meter.instructions.get() > MAX_INSTRUCTIONS {
                return Err(at_function(&glue, "gluing the edges takes too many instructions"));
            } else if to_x.is_nil() && to_y.is_nil() {
                continue;
            }
            let word = |value: &Value| i64::try_from(integer(value).ok()?).ok();
            let cell = word(&to_x).zip(word(&to_y)).map(|(x, y)| Point::new(x, y));
            let Some(cell) = cell.filter(|&cell| grid.contains(cell)) else {
                let found = format!("{}, {}", describe(&to_x), describe(&to_y));
                let complaint = format!("expected a cell of the grid or nil, but got {found}");
                return Err(at_function(&glue, with_input(complaint)));
            };
            rim.cells.insert(outside, cell);
        }
        rim.depth = depth;
        Ok(())
    }
}

impl Topology for Glued {
    fn suffix(&self) -> String {
        let Rect { width, height, .. } = self.size.rect();
        format!("{}:{width}x{height}", self.source.stem())
    }

    fn size(&self) -> Size {
        self.size
    }

    fn glue(&self, outside: Point) -> Option<Point> {
        self.rim.read().unwrap_or_else(PoisonError::into_inner).cells.get(&outside).copied()
    }

    fn prepare(&self, depth: u32) -> std::result::Result<(), String> {
        let rim = &mut *self.rim.write().unwrap_or_else(PoisonError::into_inner);
        let deepened = (depth > rim.depth).then(|| limit_loading(|| self.deepen(rim, depth)));
        deepened.unwrap_or(Ok(())).map_err(|error| self.source.blame(&error))
    }

    fn identity(&self) -> String {
        format!("{} {}", self.source.digest, self.size)
    }
}

impl std::fmt::Debug for Glued {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.suffix())
    }
}
