//! What the program that embeds an engine gives its scripts: output, arguments and permissions.

use std::cell::{Cell, Ref, RefCell};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fourtrack_runtime::platform::IS_WASM;
use fourtrack_runtime::{Halt, NoGc, Outcome, Runtime, Thrown, Value};

use crate::clock::Clock;
use crate::commands::{Children, PipeQueue};
use crate::files::{self, OpenFile, OpenFiles};

/// Standard output is passed on when this many bytes wait.
const BUFFER_SIZE: usize = 32 << 10;

/// The most bytes that an engine keeps for a script that captures its own output.
const MOST_CAPTURED: usize = 16 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Output,
    Error,
}

/// Where a script has sent one of its standard streams.
pub(crate) enum Target {
    Host(Stream),
    File(Arc<OpenFile>),
    Pipe(Arc<PipeQueue>),
    Captured,
    Nowhere,
}

/// What scripts may do outside their engine. By default they may do none of it.
#[derive(Clone, Default, Debug)]
pub struct Permissions {
    /// End the program with `exit`.
    pub exit: bool,
    /// Read standard input.
    pub stdin: bool,
    /// Read environment variables.
    pub environment: bool,
    /// Run other programs.
    pub commands: bool,
    /// Reach any file, also with `include`.
    pub all_files: bool,
    /// Reach the files under these folders, also with `include`.
    pub folders: Vec<PathBuf>,
}

impl Permissions {
    /// What a program run from the command line may do.
    pub fn all() -> Permissions {
        Permissions { exit: true, stdin: true, environment: true, commands: true, all_files: true, folders: Vec::new() }
    }
}

/// Gives the source that `include` asks for, in place of the file system.
pub type Includer = Box<dyn Fn(&str) -> io::Result<String> + Send>;

/// Gives the name and the text of a package's file, or an error of the kind `NotFound`.
pub type PackageResolver = Box<dyn Fn(&str) -> io::Result<(String, String)> + Send>;

/// Where `using` looks for packages. By default it looks nowhere.
#[derive(Default)]
pub struct Packages {
    pub resolver: Option<PackageResolver>,
    /// The folder or the file of the active project, or a name such as `@.`.
    pub project: Option<String>,
    pub load_path: Vec<String>,
}

/// One engine's link to the world outside.
pub struct Host {
    stdout: RefCell<Box<dyn Write + Send>>,
    stderr: RefCell<Box<dyn Write + Send>>,
    /// For each [`Stream`], whether it is still the process's own.
    is_native: Cell<[bool; 2]>,
    colors: Cell<[bool; 2]>,
    waiting: RefCell<Vec<u8>>,
    /// Something may have been written since the last flush. It is shared so that a cheap call can ask cheaply.
    pub has_output: Arc<AtomicBool>,
    line_buffered: Cell<bool>,
    targets: RefCell<[Target; 2]>,
    pub(crate) captured: RefCell<Vec<u8>>,
    pub(crate) files: OpenFiles,
    pub(crate) children: Children,
    pub clock: Clock,
    permissions: RefCell<Permissions>,
    pub(crate) includer: RefCell<Option<Includer>>,
    pub packages: RefCell<Packages>,
    pub(crate) running_file: RefCell<String>,
    pub(crate) interactive: Cell<bool>,
    /// The running executable takes scripts and flags as the `fourtrack` program does.
    pub is_interpreter: Cell<bool>,
    pub(crate) has_exit_hooks: Cell<bool>,
    pub has_scheduler: Cell<bool>,
    /// The async calls that have a task to run again.
    pub woken_calls: RefCell<BTreeSet<i64>>,
    pub(crate) program_file: RefCell<String>,
    pub(crate) arguments: RefCell<Vec<String>>,
}

// An engine may move to another thread, with its host and its handles.
const _: () = {
    const fn is_send<T: Send>() {}
    is_send::<Host>();
    is_send::<Arc<OpenFile>>();
};

impl Default for Host {
    fn default() -> Host {
        let has_output = Arc::<AtomicBool>::default();
        Host {
            stdout: RefCell::new(Box::new(io::stdout())),
            stderr: RefCell::new(Box::new(io::stderr())),
            is_native: Cell::new([true; 2]),
            colors: Cell::default(),
            waiting: RefCell::default(),
            has_output: has_output.clone(),
            line_buffered: Cell::new(false),
            targets: RefCell::new([Stream::Output, Stream::Error].map(Target::Host)),
            captured: RefCell::default(),
            files: OpenFiles::new(has_output),
            children: Children::default(),
            clock: Clock::default(),
            permissions: RefCell::default(),
            includer: RefCell::default(),
            packages: RefCell::default(),
            running_file: RefCell::default(),
            interactive: Cell::new(false),
            is_interpreter: Cell::new(false),
            has_exit_hooks: Cell::new(false),
            has_scheduler: Cell::new(false),
            woken_calls: RefCell::default(),
            program_file: RefCell::default(),
            arguments: RefCell::default(),
        }
    }
}

impl Host {
    pub fn of(rt: &Runtime) -> &Host {
        rt.extension()
    }

    /// Replaces the process's streams, where a writer is given. Do this before a script runs.
    pub fn redirect(&self, stdout: Option<Box<dyn Write + Send>>, stderr: Option<Box<dyn Write + Send>>) {
        self.is_native.set([stdout.is_none(), stderr.is_none()]);
        stdout.map(|writer| self.stdout.replace(writer));
        stderr.map(|writer| self.stderr.replace(writer));
    }

    pub fn set_includer(&self, includer: Option<Includer>) {
        self.includer.replace(includer);
    }

    /// The file that `include` starts from.
    pub fn running_file(&self) -> String {
        self.running_file.borrow().clone()
    }

    /// Names the script that the host is running, and gives the name before it.
    pub fn replace_running_file(&self, name: String) -> String {
        self.running_file.replace(name)
    }

    /// Passes standard output on after each line, as suits a terminal, instead of in large blocks.
    pub fn set_line_buffered(&self, line_buffered: bool) {
        self.line_buffered.set(line_buffered);
    }

    /// Says whether scripts should write colours to standard output and to standard error.
    pub fn set_colors(&self, stdout: bool, stderr: bool) {
        self.colors.set([stdout, stderr]);
    }

    /// Has each child process lead a process group, so that what it has started is ended with it.
    pub fn group_children(&self) {
        self.children.has_groups.set(true);
    }

    /// Bounds how many files scripts may have open at once.
    pub fn limit_open_files(&self, limit: usize) {
        self.files.set_limit(limit);
    }

    /// Flushes every open file, and reports each write that has failed unheard. Whenever control returns from a script,
    /// call [`Host::flush_stdout`] and then this, even if that has failed.
    pub fn flush_files(&self) -> io::Result<()> {
        self.has_output.store(false, Ordering::Relaxed);
        self.files.flush()
    }

    /// Passes on what waits for standard output.
    pub fn flush_stdout(&self) -> io::Result<()> {
        let mut waiting = self.waiting.borrow_mut();
        let mut stdout = self.stdout.borrow_mut();
        if waiting.is_empty() {
            return Ok(());
        }
        let written = stdout.write_all(&waiting).and_then(|()| stdout.flush());
        waiting.clear();
        written
    }

    /// Sets `PROGRAM_FILE` and `ARGS`. They are constants, so do this before a script runs.
    pub fn set_program(&self, file: impl Into<String>, arguments: Vec<String>) {
        self.program_file.replace(file.into());
        self.arguments.replace(arguments);
    }

    /// Sets what `isinteractive()` gives.
    pub fn set_interactive(&self, interactive: bool) {
        self.interactive.set(interactive);
    }

    /// Whether a script has called `atexit`. If so, call `Base.run_exit_hooks()` when the program ends.
    pub fn has_exit_hooks(&self) -> bool {
        self.has_exit_hooks.get()
    }

    pub fn grant(&self, permissions: Permissions) {
        self.permissions.replace(permissions);
    }

    pub fn permissions(&self) -> Ref<'_, Permissions> {
        self.permissions.borrow()
    }

    pub(crate) fn is_native(&self, stream: Stream) -> bool {
        self.is_native.get()[stream as usize]
    }

    pub(crate) fn has_color(&self, stream: Stream) -> bool {
        matches!(self.targets.borrow()[stream as usize], Target::Host(target) if self.colors.get()[target as usize])
    }

    pub(crate) fn divert(&self, stream: Stream, target: Target) {
        self.targets.borrow_mut()[stream as usize] = target;
    }

    pub(crate) fn write(&self, rt: &NoGc, stream: Stream, bytes: &[u8]) -> Outcome<()> {
        match &self.targets.borrow()[stream as usize] {
            Target::Host(Stream::Output) => self.write_stdout(bytes).map_err(|error| stdout_error(rt, error)),
            Target::Host(Stream::Error) => {
                // Standard output goes first, so that the two stay in order where they meet.
                self.flush_stdout().map_err(|error| stdout_error(rt, error))?;
                self.stderr.borrow_mut().write_all(bytes).map_err(|error| stream_error(rt, error))
            }
            Target::File(file) => files::write(rt, file, bytes),
            Target::Pipe(queue) => queue.push(bytes, MOST_CAPTURED).map_err(|error| stream_error(rt, error)),
            Target::Captured if self.captured.borrow().len() + bytes.len() > MOST_CAPTURED => {
                Err(stream_error(rt, io::Error::other("there is too much output to capture")))
            }
            Target::Captured => {
                self.captured.borrow_mut().extend_from_slice(bytes);
                Ok(())
            }
            Target::Nowhere => Ok(()),
        }
    }

    /// Passes on all that a script has written, and throws if one of its standard streams fails.
    pub(crate) fn flush(&self, rt: &NoGc) -> Outcome<()> {
        let flushed = self.flush_stdout();
        self.files.try_flush();
        flushed.map_err(|error| stdout_error(rt, error))?;
        for target in &*self.targets.borrow() {
            if let Target::File(file) = target {
                files::flush(rt, file)?;
            }
        }
        Ok(())
    }

    fn write_stdout(&self, bytes: &[u8]) -> io::Result<()> {
        self.has_output.store(true, Ordering::Relaxed);
        let waiting = {
            let mut waiting = self.waiting.borrow_mut();
            waiting.extend_from_slice(bytes);
            waiting.len()
        };
        if waiting >= BUFFER_SIZE || self.line_buffered.get() && bytes.contains(&b'\n') {
            self.flush_stdout()
        } else {
            Ok(())
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // Nobody is left to hear of a failure. Each file flushes itself as it is dropped.
        self.flush_stdout().ok();
    }
}

fn stdout_error(rt: &Runtime, error: io::Error) -> Thrown {
    match error.kind() {
        // Whoever read the output has seen enough.
        io::ErrorKind::BrokenPipe => rt.halt(Halt::Exit(0)),
        _ => stream_error(rt, error),
    }
}

pub(crate) fn stream_error(rt: &Runtime, error: io::Error) -> Thrown {
    io_error(rt, &error.to_string(), &error)
}

/// Throws an `IOError`. As in Julia, its code is the system's number for the error, negated.
pub(crate) fn io_error(rt: &Runtime, message: &str, error: &io::Error) -> Thrown {
    rt.throw_new("IOError", &[rt.string(message), Value::int(error_code(error))])
}

/// The common errors have the library's `UV_` numbers on every system.
pub(crate) fn error_code(error: &io::Error) -> i64 {
    match error.kind() {
        io::ErrorKind::NotFound => -2,
        io::ErrorKind::PermissionDenied => -13,
        io::ErrorKind::AlreadyExists => -17,
        io::ErrorKind::NotADirectory => -20,
        io::ErrorKind::IsADirectory => -21,
        io::ErrorKind::BrokenPipe => -32,
        io::ErrorKind::DirectoryNotEmpty => -39,
        _ => -i64::from(error.raw_os_error().unwrap_or(0)),
    }
}

pub(crate) fn require(rt: &Runtime, allowed: bool, action: impl Display) -> Outcome<()> {
    if allowed { Ok(()) } else { Err(refusal(rt, action)) }
}

/// Throws where there is no operating system to give these things.
pub(crate) fn require_system(rt: &Runtime, things: &str) -> Outcome<()> {
    if IS_WASM { Err(rt.error(format!("there are no {things} on WebAssembly"))) } else { Ok(()) }
}

pub(crate) fn refusal(rt: &Runtime, action: impl Display) -> Thrown {
    rt.error(format!("the host does not allow scripts to {action}"))
}
