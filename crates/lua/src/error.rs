//! Errors in the words of a Lua programmer: file, line, cause and traceback.

use std::fmt::Display;

use cellarium_core::Canceled;

/// The name of every chunk of Lua that is part of this crate. Tracebacks leave these out.
pub(crate) const OWN_CHUNK: &str = "=[cellarium]";

const TRACEBACK: &str = "stack traceback:";

/// Why a script or a plugin stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something went wrong. The text has the place, the cause and any traceback.
    #[error("{0}")]
    Failed(String),
    /// It was asked to stop, as by Ctrl-C.
    #[error(transparent)]
    Canceled(#[from] Canceled),
    /// It called `os.exit` with this status.
    #[error("the script ended with status {0}")]
    Exit(u8),
}

impl From<mlua::Error> for Error {
    fn from(error: mlua::Error) -> Error {
        let Report { message, frames } = Report::of(&error);
        Error::Failed(match frames.len() {
            0 => message,
            _ => format!("{message}\n{TRACEBACK}\n\t{}", frames.join("\n\t")),
        })
    }
}

/// An error, taken apart.
pub(crate) struct Report {
    /// The cause, after the file and line where there are any.
    pub message: String,
    /// The calls that led there, innermost first.
    pub frames: Vec<String>,
}

impl Report {
    pub fn of(error: &mlua::Error) -> Report {
        let (mut cause, mut native_trace) = (error, None);
        while let mlua::Error::CallbackError { cause: inner, traceback } = cause {
            (cause, native_trace) = (inner, Some(traceback.as_str()));
        }
        let text = match cause {
            mlua::Error::RuntimeError(text) => text.clone(),
            mlua::Error::SyntaxError { message, .. } => message.clone(),
            mlua::Error::MemoryError(_) => "out of memory".into(),
            other => other.to_string(),
        };
        let (message, lua_trace) = match text.rsplit_once(TRACEBACK) {
            Some((message, trace)) => (message.trim_end(), Some(trace)),
            None => (text.as_str(), None),
        };
        // mlua looks members up in Lua of its own.
        let is_own = |text: &str| text.starts_with(&OWN_CHUNK[1..]) || text.starts_with("__mlua");
        let frames: Vec<String> = (lua_trace.or(native_trace).unwrap_or_default().lines())
            .map(str::trim)
            .filter(|frame| !["", TRACEBACK, "(...tail calls...)"].contains(frame))
            .filter(|frame| !frame.starts_with("[C]") && !is_own(frame))
            .map(String::from)
            .collect();

        // Lua places its own errors, but blames our chunks for what a caller did wrong.
        let misplaced = message.split_once(": ").filter(|_| is_own(message));
        let unplaced = misplaced.map(|(_, rest)| rest).or(lua_trace.is_none().then_some(message));
        let place = frames.first().and_then(|frame| frame.rsplit_once(": in "));
        let message = match (unplaced, place) {
            (Some(cause), Some((place, _))) if !cause.starts_with(place) => {
                format!("{place}: {cause}")
            }
            (Some(cause), _) => cause.into(),
            (None, _) => message.into(),
        };
        Report { message, frames }
    }
}

/// An error to raise in Lua.
pub(crate) fn fault(message: impl Display) -> mlua::Error {
    mlua::Error::runtime(message)
}

/// Raising another crate's error in Lua.
pub(crate) trait OrFault<T> {
    fn or_fault(self) -> mlua::Result<T>;
}

impl<T, E: Display> OrFault<T> for Result<T, E> {
    fn or_fault(self) -> mlua::Result<T> {
        self.map_err(fault)
    }
}

/// Says that `name` is no `noun`, and gives the nearest of the `known` ones, or else all of them.
pub(crate) fn unknown(noun: &str, name: &str, known: &[impl AsRef<str>]) -> mlua::Error {
    let mut known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    known.sort_unstable();
    known.dedup();
    fault(match cellarium_notation::names::suggest(name, known.iter().copied()) {
        Some(near) => format!("unknown {noun} `{name}`; did you mean `{near}`?"),
        None if known.is_empty() => format!("unknown {noun} `{name}`"),
        None => format!("unknown {noun} `{name}`; use one of: {}", known.join(", ")),
    })
}
