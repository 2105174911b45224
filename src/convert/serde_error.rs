//! The error of a conversion, with the way to the value that it is about.

use std::fmt;

use fourtrack_runtime::{Thrown, Value as Raw};
use serde::{de, ser};

use super::buffered;
use crate::ValueKind;
use crate::realm::Bridge;

#[derive(Debug)]
pub(super) enum SerdeError {
    /// The message, and the way from the outermost value to the one that it is about.
    Message(String, String),
    Thrown(Thrown),
}

impl SerdeError {
    pub fn new(message: impl fmt::Display) -> SerdeError {
        SerdeError::Message(message.to_string(), String::new())
    }

    /// Takes over a `ConversionError`, so that it gets a path. Any other exception goes on.
    pub fn catching(bridge: Bridge, thrown: Thrown) -> SerdeError {
        let vm = bridge.vm;
        let exception = vm.take_exception(thrown);
        let is_ours = |value: &_| crate::report::library_name(vm, *value) == Some("ConversionError");
        let message = exception.cause.value().filter(is_ours).and_then(|value| vm.copy_text(vm.field(value, 0)?));
        let Some(message) = message.filter(|_| exception.trace.frames.is_empty()) else {
            return SerdeError::Thrown(vm.resume(exception));
        };
        let (message, path) =
            message.strip_suffix('`').and_then(|it| it.split_once(", at `")).unwrap_or((&message, ""));
        SerdeError::Message(message.to_owned(), path.to_owned())
    }

    pub fn throw(self, bridge: Bridge) -> Thrown {
        match self {
            SerdeError::Message(..) => bridge.conversion_error(self.to_string()),
            SerdeError::Thrown(thrown) => thrown,
        }
    }

    pub fn within(self, step: impl fmt::Display) -> SerdeError {
        match self {
            SerdeError::Message(message, path) => SerdeError::Message(message, format!("{step}{path}")),
            thrown @ SerdeError::Thrown(_) => thrown,
        }
    }
}

impl Bridge<'_> {
    /// Says which item of a collection a conversion has failed on. A dictionary's item is known by its key.
    #[cold]
    pub(super) fn within_item(self, thrown: Thrown, collection: Raw, index: usize, item: Raw) -> Thrown {
        let fault = SerdeError::catching(self, thrown);
        let step = match ValueKind::of(self.vm, collection) {
            _ if matches!(fault, SerdeError::Thrown(_)) => None,
            ValueKind::Dict => self.vm.field(item, 0).map(|key| self.vm.brief_text(key)),
            ValueKind::Set => None,
            _ => Some((index + 1).to_string()),
        };
        step.into_iter().fold(fault, |fault, step| fault.within(format_args!("[{step}]"))).throw(self)
    }
}

impl fmt::Display for SerdeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SerdeError::Message(message, path) if path.is_empty() => out.write_str(message),
            SerdeError::Message(message, path) => write!(out, "{message}, at `{path}`"),
            SerdeError::Thrown(_) => out.write_str("a script threw an exception"),
        }
    }
}

impl std::error::Error for SerdeError {}

impl From<Thrown> for SerdeError {
    fn from(thrown: Thrown) -> SerdeError {
        SerdeError::Thrown(thrown)
    }
}

impl ser::Error for SerdeError {
    fn custom<T: fmt::Display>(message: T) -> SerdeError {
        SerdeError::new(message)
    }
}

impl de::Error for SerdeError {
    fn custom<T: fmt::Display>(message: T) -> SerdeError {
        SerdeError::new(message)
    }

    fn invalid_type(found: de::Unexpected, expected: &dyn de::Expected) -> SerdeError {
        buffered::note_refusal(found, expected);
        SerdeError::new(format_args!("invalid type: {found}, expected {expected}"))
    }
}
