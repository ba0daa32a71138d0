//! Plugins: Lua files that add a rule, a topology, a detector or a theme.
//!
//! Plugins are data that strangers share, so each runs in a [`sandbox`].

mod detector;
mod expression;
mod meter;
pub(crate) mod rule;
mod sandbox;
mod topology;

use std::sync::Arc;

use cellarium_core::topology::Size;
use cellarium_core::{Rule, Topology};
use cellarium_io::{Library, Plugins};
use cellarium_notation::names::has_extension;
use cellarium_render::Theme;
pub use detector::detectors;
pub use expression::condition;
use sandbox::{PluginFile, Sandbox};

use crate::fields::Fields;
use crate::{Error, shipped};

/// What a [`Library`] needs in order to load rules and topologies from Lua files.
pub fn plugins() -> Arc<dyn Plugins> {
    Arc::new(LuaPlugins)
}

struct LuaPlugins;

impl Plugins for LuaPlugins {
    fn rule(
        &self,
        file: &str,
        code: &[u8],
        settings: &[(String, String)],
    ) -> Result<(Rule, Vec<String>), String> {
        let source = PluginFile::with_settings(file, code, settings.into());
        meter::limit_loading(|| rule::load(&source)).map_err(|error| source.blame(&error))
    }

    fn topology(
        &self,
        file: &str,
        code: &[u8],
        size: Option<Size>,
    ) -> Result<Arc<dyn Topology>, String> {
        let source = PluginFile::new(file, code);
        topology::load(&source, size).map_err(|error| source.blame(&error))
    }

    fn built_in(&self, name: &str) -> Option<&'static str> {
        shipped::plugin(name)
    }
}

/// The built-in theme of this name, or else the one in the plugin of this name or path.
pub fn theme(library: &Library, name: &str) -> Result<Theme, Error> {
    let source = match (Theme::named(name), find(library, name)) {
        (Ok(theme), _) => return Ok(theme),
        (_, Ok(source)) => source,
        (_, Err(error)) if has_extension(name, &["lua"]) => return Err(error),
        (Err(error), _) => return Err(Error::failed(error)),
    };
    let read = |sandbox: Sandbox| Fields::new("field", Some(&sandbox.table))?.rest();
    Sandbox::open(&source).and_then(read).map_err(|error| Error::Failed(source.blame(&error)))
}

fn find(library: &Library, name: &str) -> Result<Arc<PluginFile>, Error> {
    let (file, code) = library.find_plugin(name).map_err(Error::failed)?;
    Ok(PluginFile::new(&file, &code))
}
