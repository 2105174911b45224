//! What stops a script from outside: interrupts, and a full buffer of captured output.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fourtrack_runtime::limits::{Interrupter, Stop};

use crate::waiting::Signals;

/// Stops an engine's running call from any thread.
///
/// ```
/// # use fourtrack::{Engine, ErrorKind};
/// let mut engine = Engine::new();
/// let handle = engine.interrupt_handle();
/// engine.register_fn("cancel", move || handle.interrupt());
/// assert_eq!(engine.run("cancel(); while true end").unwrap_err().kind(), ErrorKind::Interrupted);
/// ```
#[derive(Clone)]
pub struct InterruptHandle(pub(crate) Interrupter, pub(crate) Arc<Signals>);

impl InterruptHandle {
    /// Makes the running call, and each async call in flight, fail with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    /// If none is running, nothing happens. It takes a lock, so don't call it in a signal handler.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.interrupt_handle().interrupt();
    /// assert_eq!(engine.eval::<i64>("1 + 1")?, 2);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn interrupt(&self) {
        self.0.stop(Stop::Interrupted);
        self.1.interrupt();
    }
}

impl std::fmt::Debug for InterruptHandle {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("InterruptHandle").finish_non_exhaustive()
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Output that waits for the host to take it. It may grow to the memory limit.
#[derive(Clone)]
pub(crate) struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    limit: usize,
    interrupter: Interrupter,
}

impl Capture {
    pub fn new(limit: Option<usize>, interrupter: Interrupter) -> Capture {
        Capture { bytes: Arc::default(), limit: limit.unwrap_or(usize::MAX), interrupter }
    }

    pub fn take(&self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut *lock(&self.bytes))).into_owned()
    }
}

impl Write for Capture {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = lock(&self.bytes);
        if more.len() > self.limit - bytes.len() {
            self.interrupter.stop(Stop::OutOfMemory);
            return Err(io::Error::new(io::ErrorKind::OutOfMemory, "the captured output has reached the memory limit"));
        }
        bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
