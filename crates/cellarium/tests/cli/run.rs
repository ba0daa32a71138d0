//! `cellarium run`
