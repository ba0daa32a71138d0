//! The census workloads.

use crate::{Bench, Result};

pub fn run(_bench: &mut Bench) -> Result {
    Ok(())
}
