//! The error of a conversion through serde, with the way to the value that it is about.

use std::fmt;

use fourtrack_runtime::Thrown;
use serde::{de, ser};

use super::buffered;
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
        message.map_or_else(|| SerdeError::Thrown(vm.resume(exception)), SerdeError::new)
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
