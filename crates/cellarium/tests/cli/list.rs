//! `cellarium list`
