//! Trying many rules.
