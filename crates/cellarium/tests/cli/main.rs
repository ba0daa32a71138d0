//! The binary, run as a user runs it.

mod census;
mod classify;
mod conformance;
mod convert;
mod families;
mod faults;
mod forms;
mod frame;
mod given_soups;
mod hunt;
mod list;
mod manual;
mod merge;
mod models;
mod phases;
mod query;
mod released;
mod render;
mod rule;
mod run;
mod sandbox;
mod script;
mod sweep;
mod view;
