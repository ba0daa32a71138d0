//! `cellarium rule`
