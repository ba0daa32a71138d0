//! Pictures, animations and galleries for Cellarium.
