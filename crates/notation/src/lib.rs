//! Rule strings and pattern files for Cellarium.

pub mod output;
pub mod records;
pub mod soup;
