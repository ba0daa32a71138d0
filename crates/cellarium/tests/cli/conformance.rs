//! The conformance.
