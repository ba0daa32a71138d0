//! A fast, rule-generic cellular automaton toolkit with Lua scripting.
