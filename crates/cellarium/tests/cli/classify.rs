//! `cellarium classify`
