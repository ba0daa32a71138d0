//! `cellarium census`
