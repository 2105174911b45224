//! Spreads a compilation over short time slices, for a host that has it done in the background.
//!
//! Inference and the optimizer read the engine's tables and may run scripts, so only Cranelift can have another thread.
//! They run on the engine's thread, and are cut off when their slice has ended. What they have finished stays: inferred
//! versions, optimized callees, and the optimizer's last round. The next slice starts again, and finds all that.

use std::cell::Cell;
use std::time::{Duration, Instant};

use fourtrack_runtime::{Cause, Halt, Outcome, Runtime, Thrown};

/// A slice goes on to the next place where it can end, so most take somewhat longer.
const SLICE: Duration = Duration::from_micros(500);
/// Scripts get this long between two slices.
const GAP: Duration = Duration::from_millis(2);

#[derive(Default)]
pub(crate) struct TimeSlices {
    running: Cell<Option<Slice>>,
    last_end: Cell<Option<Instant>>,
}

#[derive(Clone, Copy)]
struct Slice {
    deadline: Instant,
    /// A hook that starts the compiler again is on another stack. It is never cut off, since it may have side effects.
    compiler_stacks: usize,
    /// A slice that has finished nothing goes on, or the compilation would never end.
    has_progress: bool,
}

/// How a slice has ended.
pub(crate) enum Sliced<T> {
    Finished(T),
    CutOff { has_progress: bool },
}

impl TimeSlices {
    pub fn is_next_due(&self) -> bool {
        self.last_end.get().is_none_or(|end| end.elapsed() >= GAP)
    }

    /// Runs one slice of a compilation, on the compiler's stack.
    pub fn run<T>(&self, rt: &Runtime, compile: impl FnOnce() -> Outcome<T>) -> Outcome<Sliced<T>> {
        let deadline = Instant::now() + SLICE;
        self.running.set(Some(Slice { deadline, compiler_stacks: rt.compiler_stacks(), has_progress: false }));
        let outcome = rt.contain_panic(compile);
        let has_progress = self.running.take().is_some_and(|slice| slice.has_progress);
        self.last_end.set(Some(Instant::now()));
        outcome.map(Sliced::Finished).or_else(|thrown| match rt.take_exception(thrown) {
            exception if matches!(exception.cause, Cause::Halt(Halt::EndOfTimeSlice)) => {
                Ok(Sliced::CutOff { has_progress })
            }
            exception => Err(rt.resume(exception)),
        })
    }

    /// Whether the code that asks may be cut off.
    pub fn is_running(&self, rt: &Runtime) -> bool {
        self.running.get().is_some_and(|slice| slice.compiler_stacks == rt.compiler_stacks())
    }

    /// Says that some work has been finished and kept.
    pub fn note_progress(&self) {
        self.running.update(|slice| slice.map(|slice| Slice { has_progress: true, ..slice }));
    }

    /// Throws if the slice has had its time.
    pub fn end_if_due(&self, rt: &Runtime) -> Outcome<()> {
        let is_due = |slice: Slice| slice.has_progress && Instant::now() >= slice.deadline;
        if self.is_running(rt) && self.running.get().is_some_and(is_due) { Err(self.end(rt)) } else { Ok(()) }
    }

    /// Ends the slice that is running.
    pub fn end(&self, rt: &Runtime) -> Thrown {
        rt.halt(Halt::EndOfTimeSlice)
    }
}
