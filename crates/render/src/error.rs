//! Why a picture cannot be made.

use std::io;

use cellarium_analysis::classify;
use cellarium_core::{Canceled, Misfit};

pub(crate) type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a picture could not be made. The file that it was meant for is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options ask for something impossible. The message names the one to change.
    #[error("{0}")]
    Request(String),
    /// The pattern could not be run, or the work was canceled.
    #[error(transparent)]
    Engine(#[from] cellarium_engine::Error),
    /// The file could not be written.
    #[error(transparent)]
    Write(#[from] io::Error),
}

impl From<Canceled> for Error {
    fn from(canceled: Canceled) -> Error {
        Error::Engine(canceled.into())
    }
}

impl From<classify::Error> for Error {
    fn from(error: classify::Error) -> Error {
        match error {
            classify::Error::Engine(error) => Error::Engine(error),
            other => Error::Request(other.to_string()),
        }
    }
}

impl From<Misfit> for Error {
    fn from(misfit: Misfit) -> Error {
        Error::Engine(misfit.into())
    }
}

/// Returns an [`Error::Request`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::Request(format!($($message)*)))
    };
}
pub(crate) use refuse;
