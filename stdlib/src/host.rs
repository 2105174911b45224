//! What the program that embeds an engine gives its scripts: output, arguments and permissions.

use std::cell::{Cell, Ref, RefCell};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use fourtrack_runtime::{Outcome, Runtime};

use crate::files::OpenFile;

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
    File(Rc<OpenFile>),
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
    /// Reach any file, also with `include`.
    pub all_files: bool,
    /// Reach the files under these folders, also with `include`.
    pub folders: Vec<PathBuf>,
}

impl Permissions {
    /// What a program run from the command line may do.
    pub fn all() -> Permissions {
        Permissions { exit: true, stdin: true, environment: true, all_files: true, folders: Vec::new() }
    }

    fn allow_path(&self, path: &Path) -> bool {
        let within =
            |real: PathBuf| self.folders.iter().flat_map(|it| it.canonicalize()).any(|it| real.starts_with(it));
        self.all_files || real_path(path).is_some_and(within)
    }
}

/// The path without links and `..`. Its last parts need not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let missing = path.strip_prefix(existing).ok()?;
    let descends = missing.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    descends.then_some(existing.canonicalize().ok()?.join(missing))
}

/// Gives the source that `include` asks for, in place of the file system.
pub type Includer = Box<dyn Fn(&str) -> io::Result<String> + Send>;

/// One engine's link to the world outside.
pub struct Host {
    stdout: RefCell<Box<dyn Write + Send>>,
    stderr: RefCell<Box<dyn Write + Send>>,
    waiting: RefCell<Vec<u8>>,
    /// Something may have been written since the last flush. It is shared so that a cheap call can ask cheaply.
    pub has_output: Rc<Cell<bool>>,
    line_buffered: Cell<bool>,
    targets: RefCell<[Target; 2]>,
    pub(crate) captured: RefCell<Vec<u8>>,
    files: RefCell<Vec<Weak<OpenFile>>>,
    permissions: RefCell<Permissions>,
    pub(crate) includer: RefCell<Option<Includer>>,
    pub(crate) running_file: RefCell<String>,
    pub(crate) interactive: Cell<bool>,
    pub(crate) has_exit_hooks: Cell<bool>,
    pub(crate) program_file: RefCell<String>,
    pub(crate) arguments: RefCell<Vec<String>>,
}

impl Default for Host {
    fn default() -> Host {
        Host {
            stdout: RefCell::new(Box::new(io::stdout())),
            stderr: RefCell::new(Box::new(io::stderr())),
            waiting: RefCell::default(),
            has_output: Rc::default(),
            line_buffered: Cell::new(false),
            targets: RefCell::new([Stream::Output, Stream::Error].map(Target::Host)),
            captured: RefCell::default(),
            files: RefCell::default(),
            permissions: RefCell::default(),
            includer: RefCell::default(),
            running_file: RefCell::default(),
            interactive: Cell::new(false),
            has_exit_hooks: Cell::new(false),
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
        stdout.map(|writer| self.stdout.replace(writer));
        stderr.map(|writer| self.stderr.replace(writer));
    }

    pub fn set_includer(&self, includer: Option<Includer>) {
        self.includer.replace(includer);
    }

    /// Names the script that the host is running, and gives the name before it.
    pub fn replace_running_file(&self, name: String) -> String {
        self.running_file.replace(name)
    }

    /// Passes standard output on after each line, as suits a terminal, instead of in large blocks.
    pub fn set_line_buffered(&self, line_buffered: bool) {
        self.line_buffered.set(line_buffered);
    }

    /// Passes on what waits for standard output and open files. Call this whenever control returns from a script.
    pub fn flush(&self) -> io::Result<()> {
        self.has_output.set(false);
        self.flush_stdout()?;
        let files = self.files.borrow();
        files
            .iter()
            .filter_map(Weak::upgrade)
            .try_for_each(|file| file.borrow_mut().iter_mut().try_for_each(Write::flush))
    }

    pub(crate) fn track_file(&self, file: &Rc<OpenFile>) {
        let mut files = self.files.borrow_mut();
        files.retain(|file| file.upgrade().is_some_and(|file| file.borrow().is_some()));
        files.push(Rc::downgrade(file));
    }

    fn flush_stdout(&self) -> io::Result<()> {
        let (mut waiting, mut stdout) = (self.waiting.borrow_mut(), self.stdout.borrow_mut());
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

    /// Throws unless scripts may reach this file or folder.
    pub fn check_path(rt: &Runtime, path: &Path) -> Outcome<()> {
        let allowed = Host::of(rt).permissions().allow_path(path);
        require(rt, allowed, format_args!("reach the file {path:?}"))
    }

    pub(crate) fn divert(&self, stream: Stream, target: Target) {
        self.targets.borrow_mut()[stream as usize] = target;
    }

    pub(crate) fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match &self.targets.borrow()[stream as usize] {
            Target::Host(Stream::Output) => self.write_stdout(bytes),
            Target::Host(Stream::Error) => self.write_stderr(bytes),
            Target::File(file) => {
                file.borrow_mut().as_mut().ok_or_else(|| io::Error::other("the file is closed"))?.write_all(bytes)
            }
            Target::Captured if self.captured.borrow().len() + bytes.len() > MOST_CAPTURED => {
                Err(io::Error::other("there is too much output to capture"))
            }
            Target::Captured => self.captured.borrow_mut().write_all(bytes),
            Target::Nowhere => Ok(()),
        }
    }

    fn write_stdout(&self, bytes: &[u8]) -> io::Result<()> {
        self.has_output.set(true);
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

    /// Standard output goes first, so that the two stay in order where they meet.
    fn write_stderr(&self, bytes: &[u8]) -> io::Result<()> {
        self.flush_stdout()?;
        self.stderr.borrow_mut().write_all(bytes)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // Nobody is left to hear of a failure.
        self.flush().ok();
    }
}

pub(crate) fn require(rt: &Runtime, allowed: bool, action: impl std::fmt::Display) -> Outcome<()> {
    if allowed { Ok(()) } else { Err(rt.error(format!("the host does not allow scripts to {action}"))) }
}
