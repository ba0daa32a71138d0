//! `cellarium sweep`
