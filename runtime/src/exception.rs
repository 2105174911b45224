//! Exceptions in flight. An error travels as a checked status, [`Thrown`], while its value waits in the fiber.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fourtrack_lang::{Diagnostic, Span};

use crate::ir::{Origin, OriginKind};
use crate::{Runtime, Symbol, Type, Value};

/// Proof that an exception is pending.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Thrown(());

pub type Outcome<T> = Result<T, Thrown>;

pub struct Exception {
    pub cause: Cause,
    pub trace: Trace,
}

#[derive(Clone)]
pub enum Cause {
    Value(Value),
    /// A fault in source text. A script catches the value; a report shows the diagnostic.
    Source(Value, Box<Diagnostic>),
    /// No script can catch this.
    Halt(Halt),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    Exit(i32),
    Interrupted,
    Timeout,
    OutOfFuel,
    OutOfMemory,
    TypesTooComplex,
    /// It cuts off a compilation that will go on later, and never leaves the compiler.
    EndOfTimeSlice,
    /// A panic in Rust code, or a broken rule of Fourtrack's own.
    Panic(String),
}

/// The frames that an exception has left so far, innermost first.
#[derive(Clone, Default)]
pub struct Trace {
    pub frames: VecDeque<TraceFrame>,
    /// How many frames were dropped after the first [`Trace::KEPT_INNERMOST`].
    pub dropped: usize,
    /// The last frame was an outlined block, which stands for the code around it too.
    in_block: bool,
    /// The statements of included files and the macro calls that it has left. Each wraps it in a `LoadError`.
    pub(crate) loading: Vec<Span>,
    /// It is the innermost of the exceptions that were being handled, once more.
    pub(crate) is_rethrown: bool,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct TraceFrame {
    pub origin: Origin,
    /// A function of the host has none.
    pub span: Span,
    pub repeats: usize,
}

impl Trace {
    pub const KEPT_INNERMOST: usize = 40;
    const KEPT: usize = 50;

    /// The trace for throwing the exception again, or another value in its place.
    pub(crate) fn rethrown(&self, is_same_value: bool) -> Trace {
        let loading = if is_same_value { self.loading.clone() } else { Vec::new() };
        Trace { loading, is_rethrown: true, ..self.clone() }
    }

    fn push(&mut self, origin: Origin, span: Span) {
        // A statement without a place only lets an exception go on that this frame has already been noted for.
        if span.is_none()
            || origin.kind == OriginKind::Hidden
            || std::mem::replace(&mut self.in_block, origin.kind == OriginKind::Block)
        {
            return;
        }
        self.add(origin, span);
    }

    fn add(&mut self, origin: Origin, span: Span) {
        match self.frames.back_mut() {
            Some(last) if last.span == span && last.origin == origin => last.repeats += 1,
            _ => self.frames.push_back(TraceFrame { origin, span, repeats: 1 }),
        }
        if self.frames.len() > Trace::KEPT {
            self.dropped += self.frames.remove(Trace::KEPT_INNERMOST).map_or(0, |frame| frame.repeats);
        }
    }
}

impl Cause {
    pub fn value(&self) -> Option<Value> {
        match self {
            Cause::Value(value) | Cause::Source(value, _) => Some(*value),
            Cause::Halt(_) => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Exceptions {
    pub pending: RefCell<Option<Exception>>,
    /// Those whose `catch` or `finally` blocks are running.
    pub handling: RefCell<Vec<Exception>>,
}

impl Exceptions {
    /// Most switches between fibers happen with no exception about.
    #[inline]
    pub fn swap(&self, other: &Exceptions) {
        if self.pending.borrow().is_some() || other.pending.borrow().is_some() {
            self.pending.swap(&other.pending);
        }
        if !(self.handling.borrow().is_empty() && other.handling.borrow().is_empty()) {
            self.handling.swap(&other.handling);
        }
    }

    pub fn for_each_value(&self, visit: impl FnMut(Value)) {
        let pending = self.pending.borrow();
        let handling = self.handling.borrow();
        pending.iter().chain(handling.iter()).filter_map(|exception| exception.cause.value()).for_each(visit);
    }
}

impl Runtime {
    /// Turns a panic into a halt, so that it never unwinds through machine code or into the host.
    #[inline]
    pub fn contain_panic<T>(&self, run: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|payload| Err(self.panicked(payload)))
    }

    #[cold]
    fn panicked(&self, payload: Box<dyn Any + Send>) -> Thrown {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        self.halt(Halt::Panic(text.unwrap_or("a panic without a message").to_owned()))
    }

    pub fn throw(&self, value: Value) -> Thrown {
        self.raise(Cause::Value(value))
    }

    pub fn halt(&self, halt: Halt) -> Thrown {
        self.raise(Cause::Halt(halt))
    }

    pub fn internal_error(&self, message: String) -> Thrown {
        self.halt(Halt::Panic(format!("bug in Fourtrack: {message}")))
    }

    fn raise(&self, cause: Cause) -> Thrown {
        self.resume(Exception { cause, trace: Trace::default() })
    }

    /// Throws an exception again, keeping its trace.
    pub fn resume(&self, exception: Exception) -> Thrown {
        self.fiber.exceptions.pending.replace(Some(exception));
        Thrown(())
    }

    /// The proof for a status that machine code has reported.
    pub fn already_thrown(&self) -> Thrown {
        debug_assert!(self.fiber.exceptions.pending.borrow().is_some());
        Thrown(())
    }

    /// Ends the flight of the pending exception. Afterwards its value is like any other that Rust code holds.
    pub fn take_exception(&self, _: Thrown) -> Exception {
        let exception = self.fiber.exceptions.pending.take().expect("`Thrown` proves that an exception is pending");
        exception.cause.value().map(|value| self.local_root(value));
        exception
    }

    /// Forgets an exception that a script could catch. Any other goes on.
    pub fn discard_exception(&self, thrown: Thrown) -> Outcome<()> {
        match self.take_exception(thrown) {
            halt @ Exception { cause: Cause::Halt(_), .. } => Err(self.resume(halt)),
            _ => Ok(()),
        }
    }

    /// Records that the pending exception passes through these frames.
    pub fn unwind_through(&self, frames: impl IntoIterator<Item = (Origin, Span)>) {
        if let Some(exception) = &mut *self.fiber.exceptions.pending.borrow_mut() {
            for (origin, span) in frames {
                exception.trace.push(origin, span);
            }
        }
    }

    /// The same for a function of the host.
    #[cold]
    pub fn unwind_through_host(&self, origin: Origin) {
        if let Some(exception) = &mut *self.fiber.exceptions.pending.borrow_mut() {
            exception.trace.add(origin, Span::NONE);
        }
    }

    /// Records that the pending exception leaves the code at `span` while that is being loaded.
    /// A report shows the exception itself, and a script catches a `LoadError`.
    pub fn unwind_through_loading(&self, span: Span) {
        if let Some(exception) = &mut *self.fiber.exceptions.pending.borrow_mut() {
            exception.trace.loading.push(span);
        }
    }

    /// What a `catch` gets for an exception.
    pub(crate) fn as_caught(&self, value: Value, trace: &Trace) -> Outcome<Value> {
        trace.loading.iter().try_fold(value, |inner, &span| {
            let (file, line) = self.file_and_line(span);
            self.new_exception("LoadError", &[self.string(&file), Value::int(line.into()), inner])
        })
    }

    pub(crate) fn file_and_line(&self, span: Span) -> (String, u32) {
        let sources = self.sources.borrow();
        if span.is_none() { ("none".to_owned(), 0) } else { (sources.name(span.file).to_owned(), sources.line(span)) }
    }

    /// Throws an instance of the library's exception type `name`, with these fields.
    pub fn throw_new(&self, name: &str, fields: &[Value]) -> Thrown {
        self.new_exception(name, fields).map_or_else(|thrown| thrown, |value| self.throw(value))
    }

    fn new_exception(&self, name: &str, fields: &[Value]) -> Outcome<Value> {
        // The type may have to be loaded now, when the stack is full.
        let ty = self.with_stack_reserve(|| self.base(name))?;
        let value = self.as_type(ty).and_then(|ty| self.new_struct(ty, fields));
        value.ok_or_else(|| self.internal_error(format!("the library's `{name}` has other fields than expected")))
    }

    /// Throws the library's exception type `name`, whose one field is a message.
    pub fn throw_message(&self, name: &str, message: impl AsRef<str>) -> Thrown {
        self.throw_new(name, &[self.string(message.as_ref())])
    }

    /// Throws `ParseError` or `LoweringError`, whichever `name` is.
    pub fn throw_diagnostic(&self, name: &str, diagnostic: Diagnostic) -> Thrown {
        let message = diagnostic.title.strip_prefix(name).and_then(|rest| rest.strip_prefix(": "));
        match self.new_exception(name, &[self.string(message.unwrap_or(&diagnostic.title))]) {
            Ok(value) => self.raise(Cause::Source(value, Box::new(diagnostic))),
            Err(thrown) => thrown,
        }
    }

    pub fn error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw_message("ErrorException", message)
    }

    pub fn argument_error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw_message("ArgumentError", message)
    }

    pub fn bounds_error(&self, collection: Value, indices: &[Value]) -> Thrown {
        self.throw_new("BoundsError", &[collection, self.tuple(indices)])
    }

    pub fn type_error(&self, function: &str, context: &str, expected: Type, got: Value) -> Thrown {
        let function = Value::symbol(self.symbol(function));
        self.throw_new("TypeError", &[function, self.string(context), self.type_value(expected), got])
    }

    /// `args` start with the callee.
    pub fn method_error(&self, args: &[Value]) -> Thrown {
        self.throw_new("MethodError", &[args[0], self.tuple(&args[1..])])
    }

    pub fn undefined_local(&self, name: Symbol) -> Thrown {
        self.throw_new("UndefVarError", &[Value::symbol(name), Value::symbol(self.symbol("local"))])
    }

    pub fn out_of_memory(&self) -> Thrown {
        self.heap.note_refusal();
        match self.ledger.limit() {
            Some(_) => self.halt(Halt::OutOfMemory),
            None => self.throw_new("OutOfMemoryError", &[]),
        }
    }

    pub fn assert_type(&self, function: &str, value: Value, ty: Type) -> Outcome<()> {
        if self.isa(value, ty) { Ok(()) } else { Err(self.type_error(function, "", ty, value)) }
    }
}
