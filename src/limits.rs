//! What stops a script from outside: interrupts, the clock, and a full buffer of captured output.

use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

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

/// A thread that stops a call when its time is up. It starts with the first call, and ends with the engine.
pub(crate) struct Watchdog {
    pub timeout: Duration,
    shared: Arc<Shared>,
    thread: OnceLock<JoinHandle<()>>,
}

struct Shared {
    watch: Mutex<Watch>,
    changed: Condvar,
    interrupter: Interrupter,
}

#[derive(Default)]
struct Watch {
    deadline: Option<Instant>,
    /// The deadline that the thread sleeps until. It needs waking only for an earlier one.
    awaited: Option<Instant>,
    is_dismissed: bool,
}

/// The deadline holds until this is dropped.
pub(crate) struct Armed<'a>(&'a Shared);

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watchdog {
    pub fn new(timeout: Duration, interrupter: Interrupter) -> Watchdog {
        let shared = Arc::new(Shared { watch: Mutex::default(), changed: Condvar::new(), interrupter });
        Watchdog { timeout, shared, thread: OnceLock::new() }
    }

    /// Without a deadline, the call has a whole timeout.
    pub fn arm(&self, deadline: Option<Instant>) -> io::Result<Armed<'_>> {
        if self.thread.get().is_none() {
            let shared = self.shared.clone();
            let thread = thread::Builder::new().name("fourtrack timeout".into()).spawn(move || shared.keep_watch())?;
            self.thread.get_or_init(|| thread);
        }
        let mut watch = lock(&self.shared.watch);
        watch.deadline = deadline.or_else(|| Instant::now().checked_add(self.timeout));
        if watch.deadline.is_some_and(|deadline| watch.awaited.is_none_or(|awaited| deadline < awaited)) {
            watch.awaited = watch.deadline;
            self.shared.changed.notify_one();
        }
        Ok(Armed(&self.shared))
    }
}

impl Shared {
    fn keep_watch(&self) {
        let mut watch = lock(&self.watch);
        while !watch.is_dismissed {
            watch.awaited = watch.deadline;
            watch = match watch.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())) {
                Some(Duration::ZERO) => {
                    // The lock is held, so this can't hit the next call.
                    self.interrupter.stop(Stop::Timeout);
                    watch.deadline = None;
                    watch
                }
                Some(left) => self.changed.wait_timeout(watch, left).unwrap_or_else(PoisonError::into_inner).0,
                None => self.changed.wait(watch).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }
}

impl Drop for Armed<'_> {
    fn drop(&mut self) {
        lock(&self.0.watch).deadline = None;
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        lock(&self.shared.watch).is_dismissed = true;
        self.shared.changed.notify_one();
        self.thread.take().map(JoinHandle::join);
    }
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
