//! Lua scripts and plugins for Cellarium.
