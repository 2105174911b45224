//! Errors.

/// The result of a call into an engine.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) report: String,
    pub(crate) status: Option<i32>,
}

/// The kinds of error.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ErrorKind {
    /// An exception.
    Script,
}

/// A frame.
pub struct Frame;

impl Error {
    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The argument of `exit`.
    pub fn exit_status(&self) -> Option<i32> {
        self.status
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.report.trim_end())
    }
}
