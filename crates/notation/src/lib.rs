//! Rule strings and pattern files for Cellarium.
