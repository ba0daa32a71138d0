//! `cellarium convert`
