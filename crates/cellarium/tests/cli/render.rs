//! `cellarium render`
