//! The `cellarium` command.

fn main() {}
