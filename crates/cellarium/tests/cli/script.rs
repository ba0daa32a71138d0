//! `cellarium script`
