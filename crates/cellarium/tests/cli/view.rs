//! `cellarium view`
