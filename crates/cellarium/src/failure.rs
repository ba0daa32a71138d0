//! How a command ends.

use std::process::ExitCode;

use crate::{signals, terminal};

/// What a command returns.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command did not succeed. `?` makes one from any error, whose Display is the message.
#[derive(Debug)]
pub enum Failure {
    /// Bad input or failed work: status 1.
    Error(String),
    /// Options that make no sense together: status 2.
    Usage(String),
    /// All has been said already; exit with this status.
    Status(u8),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::Error(error.to_string())
    }
}

/// Reports the outcome and gives the exit status.
pub fn conclude(outcome: Outcome) -> ExitCode {
    let _ending = signals::finish_first();
    if signals::reader_has_left() {
        return ExitCode::SUCCESS;
    }
    let (status, message) = match outcome {
        Ok(()) => (0, None),
        Err(Failure::Status(status)) => (status, None),
        Err(Failure::Usage(message)) => (2, Some(message)),
        Err(Failure::Error(message)) => (1, Some(message)),
    };
    message.into_iter().for_each(terminal::error);
    signals::die_if_due();
    signals::interrupted_status().unwrap_or(status).into()
}
