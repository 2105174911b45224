//! Errors as the host gets them, and the way back into a script for those that a host function returns.

use std::error::Error as StdError;
use std::sync::Arc;
use std::{fmt, io};

use fourtrack_runtime::{Cause, Exception, Halt, Thrown, Trace, Value as Raw};

use crate::realm::Bridge;
use crate::value::Identity;
use crate::{Diagnostic, Value};

/// The result of a call into an engine.
///
/// ```
/// fn answer() -> fourtrack::Result<i64> {
///     fourtrack::Engine::new().eval("6 * 7")
/// }
/// assert_eq!(answer()?, 42);
/// # Ok::<(), fourtrack::Error>(())
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call into an engine failed. It displays as the command line's report: the message, the source line with the
/// place marked, and the frames. The engine stays usable.
///
/// ```
/// # use fourtrack::{Engine, ErrorKind, Script};
/// let script = Script::new("level.jl", "check(x) = x < 0 && error(\"too low\")\ncheck(-1)");
/// let error = Engine::new().run(script).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Script);
/// assert_eq!(error.message(), "ErrorException: too low");
/// assert_eq!(error.frames()[0].to_string(), "check at level.jl:1");
/// ```
#[derive(Clone)]
pub struct Error(pub(crate) Box<Details>);

#[derive(Clone)]
pub(crate) struct Details {
    pub kind: ErrorKind,
    /// There is at least one.
    pub diagnostics: Vec<Diagnostic>,
    pub report: String,
    pub colored_report: String,
    pub frames: Vec<Frame>,
    pub trace: Vec<Frame>,
    pub host_error: Option<HostError>,
    pub origin: Origin,
}

/// What the handle in a script's `HostError` owns.
pub(crate) type HostError = Arc<dyn StdError + Send + Sync>;

/// What it takes to throw an error again.
#[derive(Clone)]
pub(crate) enum Origin {
    Exception(Value, Option<Box<fourtrack_lang::Diagnostic>>, Trace),
    Halt(Halt, Trace, Arc<Identity>),
    Outside,
}

/// The kinds of [`Error`]. A script can catch only the first three.
///
/// ```
/// # use fourtrack::{Engine, ErrorKind};
/// let mut engine = Engine::new();
/// assert_eq!(engine.run("1 +").unwrap_err().kind(), ErrorKind::Syntax);
/// assert_eq!(engine.eval::<bool>("1").unwrap_err().kind(), ErrorKind::Conversion);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The source is not valid.
    Syntax,
    /// An exception was not caught, or a registration was wrong.
    Script,
    /// A value does not fit the Rust type that was asked for, or belongs to another engine.
    Conversion,
    /// The call used up its [fuel](crate::Builder::fuel).
    OutOfFuel,
    /// The call took longer than the [timeout](crate::Builder::timeout).
    Timeout,
    /// The engine went over its [memory limit](crate::Builder::memory_limit).
    OutOfMemory,
    /// An [`InterruptHandle`](crate::InterruptHandle) stopped the call.
    Interrupted,
    /// The script called `exit`.
    Exit,
    /// A host function panicked, or Fourtrack has a bug.
    Panic,
}

/// A call that was running when an error arose. It displays as `function at file:line`.
///
/// ```
/// # use fourtrack::{Engine, Script};
/// let error = Engine::new().run(Script::new("div.jl", "half(n) = n ÷ 0\nhalf(1)")).unwrap_err();
/// let frame = &error.frames()[0];
/// assert_eq!((&*frame.function, &*frame.file, frame.line, frame.column), ("half", "div.jl", 1, 11));
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The function's name, or `top-level scope`.
    pub function: String,
    /// The name of the [`Script`](crate::Script).
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// How many equal frames in a row this one stands for.
    pub repeats: usize,
    /// Whether it is a host function, which has no file, and whose line and column are 0.
    pub is_host: bool,
}

impl Error {
    /// What kind of error this is.
    ///
    /// ```
    /// let error = fourtrack::Engine::new().run("[1][2]").unwrap_err();
    /// assert_eq!(error.kind(), fourtrack::ErrorKind::Script);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The exception's type and its message, without the place.
    ///
    /// ```
    /// let error = fourtrack::Engine::new().run(r#"error("jammed")"#).unwrap_err();
    /// assert_eq!(error.message(), "ErrorException: jammed");
    /// ```
    pub fn message(&self) -> &str {
        &self.0.diagnostics[0].message
    }

    /// The faults as data. [`Engine::check`](crate::Engine::check) may find several, and any other error has one.
    ///
    /// ```
    /// let error = fourtrack::Engine::new().check("area(r) = pie * r^2\nprintn(1)").unwrap_err();
    /// let columns: Vec<_> = error.diagnostics().iter().flat_map(|it| &it.location).map(|it| it.column).collect();
    /// assert_eq!(columns, [11, 1]);
    /// ```
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The script's frames, innermost first. A syntax error has its own place as the first.
    ///
    /// ```
    /// let error = fourtrack::Engine::new().run("inner() = 1 ÷ 0; outer() = inner(); outer()").unwrap_err();
    /// let names: Vec<&str> = error.frames().iter().map(|frame| &*frame.function).collect();
    /// assert_eq!(names, ["inner", "outer", "top-level scope"]);
    /// ```
    pub fn frames(&self) -> &[Frame] {
        &self.0.frames
    }

    /// The same with the host functions among them, as the report lists them.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("port", |text: &str| text.parse::<u16>());
    /// let error = engine.run(r#"port("http")"#).unwrap_err();
    /// assert_eq!(error.trace()[0].to_string(), "port (host function)");
    /// ```
    pub fn trace(&self) -> &[Frame] {
        &self.0.trace
    }

    /// The report with the escape codes that colour it on a terminal.
    ///
    /// ```
    /// let error = fourtrack::Engine::new().run("1 +").unwrap_err();
    /// assert!(error.colored().contains('\x1b') && !error.to_string().contains('\x1b'));
    /// ```
    pub fn colored(&self) -> &str {
        &self.0.colored_report
    }

    /// The value that the script threw.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let error = engine.run("struct Jam <: Exception; track::Int end; throw(Jam(3))").unwrap_err();
    /// assert_eq!(error.exception().unwrap().property::<i64>(&mut engine, "track")?, 3);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn exception(&self) -> Option<&Value> {
        if let Origin::Exception(value, ..) = &self.0.origin { Some(value) } else { None }
    }

    /// The error that a host function returned, if it is an `E`.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("port", |text: &str| text.parse::<u16>());
    /// let error = engine.run(r#"port("http")"#).unwrap_err();
    /// assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
    /// ```
    pub fn downcast_ref<E: StdError + 'static>(&self) -> Option<&E> {
        self.source()?.downcast_ref()
    }

    /// The argument of `exit`. If output was lost on the way out, the error reports that, and a status of 0 becomes 1.
    ///
    /// ```
    /// let mut engine = fourtrack::Engine::builder().allow_exit().build();
    /// assert_eq!(engine.run("exit(3)").unwrap_err().exit_status(), Some(3));
    /// ```
    pub fn exit_status(&self) -> Option<i32> {
        if let Origin::Halt(Halt::Exit(status), ..) = self.0.origin { Some(status) } else { None }
    }

    /// Whether it has ended the script in a way that no `catch` or `finally` block sees.
    pub(crate) fn is_halt(&self) -> bool {
        matches!(self.0.origin, Origin::Halt(..))
    }

    #[cold]
    pub(crate) fn no_resource(error: io::Error) -> Error {
        Error::outside(ErrorKind::OutOfMemory, format!("the system has no room to run a script: {error}"))
    }

    #[cold]
    pub(crate) fn unsupported(reason: &str) -> Error {
        Error::outside(ErrorKind::Script, reason.to_owned())
    }

    #[cold]
    pub(crate) fn lost_output(error: io::Error) -> Error {
        let kind = if error.kind() == io::ErrorKind::OutOfMemory { ErrorKind::OutOfMemory } else { ErrorKind::Script };
        Error::outside(kind, format!("IOError: {error}"))
    }

    /// Adds a loss of output that came to light after this error had ended a call.
    #[cold]
    pub(crate) fn followed_by(mut self, mut loss: Error) -> Error {
        if self.kind() == ErrorKind::Exit {
            // Hosts take an exit for an orderly end, and print nothing. The script still wants to end, though.
            if let Origin::Halt(Halt::Exit(status @ 0), ..) = &mut self.0.origin {
                *status = 1;
            }
            loss.0.origin = self.0.origin;
            return loss;
        }
        self.0.report = format!("{}\n{}", self.0.report, loss.0.report);
        self.0.colored_report = format!("{}\n{}", self.0.colored_report, loss.0.colored_report);
        self
    }

    pub(crate) fn outside(kind: ErrorKind, message: String) -> Error {
        let report = format!("error: {message}");
        let origin = Origin::Outside;
        let colored_report = report.clone();
        let diagnostics = vec![Diagnostic { message, location: None, notes: Vec::new() }];
        Error(Box::new(Details {
            kind,
            diagnostics,
            report,
            colored_report,
            frames: Vec::new(),
            trace: Vec::new(),
            host_error: None,
            origin,
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.report)
    }
}

/// This is what `unwrap` and a failing `main` print, so it is the report too.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}\n{self}", self.kind())
    }
}

impl StdError for Error {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.0.host_error.as_deref().map(|error| error as _)
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_host {
            true => write!(out, "{} (host function)", self.function)?,
            false => write!(out, "{} at {}:{}", self.function, self.file, self.line)?,
        }
        if self.repeats > 1 { write!(out, " (repeated {} times)", self.repeats) } else { Ok(()) }
    }
}

impl Bridge<'_> {
    /// Throws what a host function has returned. The error of a call back into this engine goes on as it was.
    #[cold]
    pub(crate) fn throw_host_error(self, error: Box<dyn StdError + Send + Sync>) -> Thrown {
        let vm = self.vm;
        let own = error.downcast_ref::<Error>();
        // The host may have kept the error for longer than a module that it passed through has lived.
        let without_freed_frames = |mut trace: Trace| {
            trace.frames.retain(|frame| vm.has_module(frame.origin.module));
            trace
        };
        match own.map(|error| error.0.origin.clone()) {
            Some(Origin::Exception(value, diagnostic, trace)) if self.owns(&value) => match self.open(&value) {
                Ok(value) => vm.resume(Exception {
                    cause: diagnostic.map_or(Cause::Value(value), |it| Cause::Source(value, it)),
                    trace: without_freed_frames(trace),
                }),
                Err(thrown) => thrown,
            },
            Some(Origin::Halt(halt, trace, engine)) if Arc::ptr_eq(&engine, &self.realm.roots.identity) => {
                vm.resume(Exception { cause: Cause::Halt(halt), trace: without_freed_frames(trace) })
            }
            _ => {
                let message = vm.string(&own.map_or_else(|| error.to_string(), |error| error.message().to_owned()));
                let fields: [Raw; 2] = [message, vm.new_handle(HostError::from(error))];
                vm.throw_new("HostError", &fields)
            }
        }
    }
}
