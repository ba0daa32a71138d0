//! Errors in the words of a Lua programmer: file, line, cause and traceback.

use std::fmt::Display;

use cellarium_core::{Cancel, Canceled};
use mlua::Value;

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

impl Error {
    pub(crate) fn failed(cause: impl Display) -> Error {
        Error::Failed(cause.to_string())
    }
}

impl From<mlua::Error> for Error {
    fn from(error: mlua::Error) -> Error {
        Error::Failed(match take_apart(&error) {
            (message, frames) if frames.is_empty() => message,
            (message, frames) => format!("{message}\n{TRACEBACK}\n\t{}", frames.join("\n\t")),
        })
    }
}

/// An error's cause, after any file and line; and the user's calls that led there, innermost first.
fn take_apart(error: &mlua::Error) -> (String, Vec<String>) {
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
    // Frames named `__mlua` are the Lua code with which mlua looks up an object's members.
    let is_own = |text: &str| text.starts_with(&OWN_CHUNK[1..]) || text.starts_with("__mlua");
    let frames: Vec<String> = (lua_trace.or(native_trace).unwrap_or_default().lines())
        .map(str::trim)
        .filter(|frame| !["", TRACEBACK, "(...tail calls...)"].contains(frame))
        .filter(|frame| !frame.starts_with("[C]") && !is_own(frame))
        .map(String::from)
        .collect();

    // A native error has no file and line, and one from this crate's Lua has a useless one.
    // Both get those of the user's innermost frame.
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
    (message, frames)
}

/// The text of an error, with its file and line but no traceback.
pub(crate) fn message_of(error: &mlua::Error) -> String {
    take_apart(error).0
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

/// Says that `value` is not what was `expected`.
pub(crate) fn wrong(expected: &str, value: &Value) -> mlua::Error {
    fault(format!("expected {expected}, got {}", describe(value)))
}

/// A value as an error message shows it.
pub(crate) fn describe(value: &Value) -> String {
    match value {
        Value::String(text) => {
            let text = text.to_string_lossy();
            let start: String = text.chars().take(40).collect();
            format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
        }
        Value::Number(number) => format!("{number:?}"),
        Value::Nil | Value::Boolean(_) | Value::Integer(_) => value.to_string().unwrap_or_default(),
        Value::UserData(data) => {
            let name = data.metatable().and_then(|metatable| metatable.get::<String>("__name"));
            format!("a {}", name.as_deref().unwrap_or("userdata"))
        }
        other => format!("a {}", other.type_name()),
    }
}

/// Fails if the work is to stop. Lua's hook cannot interrupt native code, so that must ask.
pub(crate) fn check_canceled() -> mlua::Result<()> {
    Cancel::poll().or_fault()
}
