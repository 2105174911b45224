//! The processes that an engine's scripts have started.
//!
//! Each belongs to the call from the host that started it, or that last waited for it. It is ended if that call is
//! stopped or dropped, and with the engine.

use std::cell::{Cell, RefCell};
use std::process::{self, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, thread};

use fourtrack_runtime::platform::Stopwatch;

use crate::files::lock;

const SIGKILL: i64 = 9;
const SIGTERM: i64 = 15;
/// How long a child has to tidy up before it is killed.
const GRACE: Duration = Duration::from_millis(200);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(crate) struct Children {
    pub has_groups: Cell<bool>,
    /// Those that may still run.
    list: RefCell<Vec<Arc<Child>>>,
}

pub(crate) struct Child {
    process: Mutex<process::Child>,
    /// The number of the host's call that it belongs to.
    call: Mutex<Option<i64>>,
    /// Its status has been taken, so the system may have given its number to another process.
    is_reaped: AtomicBool,
    leads_group: bool,
    /// Only a script's own `kill` ends it.
    is_detached: bool,
}

impl Children {
    pub fn spawn(
        &self,
        mut command: Command,
        call: i64,
        leads_group: bool,
        is_detached: bool,
    ) -> io::Result<Arc<Child>> {
        // Asking frees what the system keeps of those that nobody waits for.
        self.list.borrow_mut().retain(|child| child.is_running());
        if leads_group {
            system::start_group(&mut command);
        }
        let process = Mutex::new(command.spawn()?);
        let call = Mutex::new(Some(call));
        let child = Arc::new(Child { process, call, is_reaped: AtomicBool::new(false), leads_group, is_detached });
        self.list.borrow_mut().push(child.clone());
        Ok(child)
    }

    pub fn disown(&self) {
        self.list.borrow().iter().for_each(|child| child.set_call(None));
    }

    pub fn end_those_of(&self, call: i64) {
        self.end(|child| *lock(&child.call) == Some(call));
    }

    fn end(&self, is_chosen: impl Fn(&Child) -> bool) {
        let mut chosen: Vec<_> =
            self.list.borrow_mut().extract_if(.., |child| !child.is_detached && is_chosen(child)).collect();
        // One that has ended unnoticed may have left others in its group.
        chosen.retain(|child| !child.is_reaped.load(Ordering::Relaxed));
        for child in &chosen {
            child.signal_with_group(SIGTERM).ok();
        }
        let start = Stopwatch::start();
        while start.elapsed() < GRACE && chosen.iter().any(|child| child.is_running()) {
            thread::sleep(POLL_INTERVAL);
        }
        for child in &chosen {
            child.signal_with_group(SIGKILL).ok();
            // One that may not be killed, as after `sudo`, could be waited for without end.
            if child.signal(SIGKILL).is_ok() {
                lock(&child.process).wait().ok();
            }
        }
    }
}

impl Drop for Children {
    fn drop(&mut self) {
        self.end(|_| true);
    }
}

impl Child {
    pub fn id(&self) -> u32 {
        lock(&self.process).id()
    }

    pub fn set_call(&self, call: Option<i64>) {
        *lock(&self.call) = call;
    }

    /// Once it has ended: its exit code, and the signal that ended it or 0.
    pub fn status(&self) -> io::Result<Option<[i32; 2]>> {
        let status = lock(&self.process).try_wait()?;
        self.is_reaped.store(status.is_some(), Ordering::Relaxed);
        Ok(status.map(|status| [status.code().unwrap_or(0), system::signal_of(status).unwrap_or(0)]))
    }

    /// Does nothing once it has ended.
    pub fn signal(&self, signal: i64) -> io::Result<()> {
        if self.is_running() { system::signal(&mut lock(&self.process), signal, false) } else { Ok(()) }
    }

    fn signal_with_group(&self, signal: i64) -> io::Result<()> {
        if self.leads_group { system::signal(&mut lock(&self.process), signal, true) } else { self.signal(signal) }
    }

    fn is_running(&self) -> bool {
        matches!(self.status(), Ok(None))
    }
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};

    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    pub fn start_group(command: &mut Command) {
        command.process_group(0);
    }

    pub fn signal_of(status: ExitStatus) -> Option<i32> {
        status.signal()
    }

    pub fn signal(child: &mut Child, number: i64, with_group: bool) -> io::Result<()> {
        // This signal only asks whether the process exists.
        if number == 0 {
            return Ok(());
        }
        let signal = number.try_into().ok().and_then(Signal::from_named_raw).ok_or(io::ErrorKind::InvalidInput)?;
        let send = if with_group { kill_process_group } else { kill_process };
        Ok(send(Pid::from_child(child), signal)?)
    }
}

/// Without signals and groups, each signal kills just the process.
#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::{Child, Command, ExitStatus};

    pub fn start_group(_: &mut Command) {}

    pub fn signal_of(_: ExitStatus) -> Option<i32> {
        None
    }

    pub fn signal(child: &mut Child, number: i64, _: bool) -> io::Result<()> {
        if number == 0 { Ok(()) } else { child.kill() }
    }
}
