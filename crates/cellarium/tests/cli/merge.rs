//! `cellarium merge`
