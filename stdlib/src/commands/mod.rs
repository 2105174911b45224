//! Running other programs. No primitive here waits: the library polls them, and sleeps in between, so that limits hold
//! and other tasks run.

mod children;
mod pipes;

use std::ffi::OsStr;
use std::io;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::Arc;

use fourtrack_runtime::platform::to_usize;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{ChargedVec, NoGc, Outcome, Param, Thrown, Type, Value, primitives};

use self::children::Child;
pub(crate) use self::children::Children;
use self::pipes::PipeEnd;
pub(crate) use self::pipes::PipeQueue;
use crate::host::{error_code, io_error, require, require_system};
use crate::streams::stream;
use crate::text::text;
use crate::{Host, files, terminal};

const HANDLE: Param = Param::Is(Type::HANDLE);
const INT: Param = Param::Is(Type::INT64);
const STRINGS: Param = Param::Is(Type::ARRAY);

/// What a `Command` takes for each argument or variable, besides two copies of its text.
const BYTES_PER_WORD: usize = 128;

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(words, variables, folder, stdin, stdout, stderr, call, is_detached)`: starts a program for the host's call
    /// with that number. It gives a handle, or a tuple of why it could not and the code for an `IOError`.
    /// `variables` has each name and then its value. Each stream is `nothing`, the descriptor of one of the process's
    /// own, or the handle of a file or of the end of a pipe.
    CHILD_SPAWN "child_spawn" [STRINGS, STRINGS, Is(Type::STRING), Any, Any, Any, INT, Is(Type::BOOL)]
        -> Is(Type::ANY), Any => spawn;
    CHILD_ID "child_id" [HANDLE] -> Is(Type::INT64), Any => |rt, a| Ok(Value::int(child(rt, a[0])?.id().into()));
    /// `nothing` while it runs, and then a tuple of its exit code and the signal that ended it, or 0.
    CHILD_STATUS "child_status" [HANDLE] -> Is(Type::ANY), Any => |rt, a| {
        let status = child(rt, a[0])?.status().map_err(|error| failure(rt, "wait", &error))?;
        Ok(status.map_or(Value::NOTHING, |status| rt.tuple(&status.map(|number| Value::int(number.into())))))
    };
    CHILD_SIGNAL "child_signal" [HANDLE, INT] -> Is(Type::NOTHING), Any => |rt, a| {
        child(rt, a[0])?.signal(int(a[1])).map(|()| Value::NOTHING).map_err(|error| failure(rt, "kill", &error))
    };
    /// `(child, call)`: has the child ended if the host's call with that number is stopped.
    CHILD_ADOPT "child_adopt" [HANDLE, INT] -> Is(Type::NOTHING), Any => |rt, a| {
        child(rt, a[0])?.set_call(Some(int(a[1])));
        Ok(Value::NOTHING)
    };
    /// Ends the children of the host's call with this number.
    CHILDREN_END "children_end" [INT] -> Is(Type::NOTHING), Any => |rt, a| {
        Host::of(rt).children.end_those_of(int(a[0]));
        Ok(Value::NOTHING)
    };
    /// The path of the running executable, if that runs scripts from its command line.
    INTERPRETER_PATH "interpreter_path" [] -> Is(Type::STRING), Any => |rt, _| {
        if !Host::of(rt).is_interpreter.get() {
            return Err(rt.error("an embedded engine has no command that runs scripts"));
        }
        let path = std::env::current_exe().map_err(|error| failure(rt, "julia_cmd", &error))?;
        rt.string_from_bytes(path.as_os_str().as_encoded_bytes())
    };
    /// Whether a child can write by itself to the host's stream with this descriptor.
    STREAM_IS_NATIVE "stream_is_native" [INT] -> Is(Type::BOOL), Reads
        => |rt, a| Ok(Value::bool(Host::of(rt).is_native(stream(int(a[0])))));
    /// A tuple of the end to read and the end to write.
    PIPE_OPEN "pipe_open" [] -> Is(Type::ANY), Any => |rt, _| {
        require_commands(rt)?;
        let ends = PipeEnd::pair().map_err(|error| failure(rt, "pipe", &error))?;
        Ok(rt.tuple(&ends.map(|end| rt.new_sized_handle(PipeEnd::MOST_BYTES, end))))
    };
    /// The bytes that have arrived, as a string that is empty at the end. It gives `nothing` if none have yet.
    PIPE_READ "pipe_read" [HANDLE] -> Is(Type::ANY), Any => |rt, a| {
        let bytes = pipe_end(rt, a[0])?.read().map_err(|error| failure(rt, "read", &error))?;
        bytes.map_or(Ok(Value::NOTHING), |bytes| rt.string_from_bytes(&bytes))
    };
    /// `(end, string, offset)`: takes as many of the bytes after the offset as there is room for, and counts them.
    PIPE_WRITE "pipe_write" [HANDLE, Is(Type::STRING), INT] -> Is(Type::INT64), Any => |rt, a| {
        let rest = rt.text_argument(a[1]).get(to_usize(int(a[2]))..).ok_or_else(|| rt.bounds_error(a[1], &a[2..]))?;
        let count = pipe_end(rt, a[0])?.write(rest.peek()).map_err(|error| failure(rt, "write", &error))?;
        rt.burn_fuel_for_bytes(count).map(|()| Value::int(count as i64))
    };
    /// Whether the system has all that was written, or will take no more.
    PIPE_IS_DRAINED "pipe_is_drained" [HANDLE] -> Is(Type::BOOL), Any
        => |rt, a| Ok(Value::bool(pipe_end(rt, a[0])?.is_drained()));
    PIPE_CLOSE "pipe_close" [HANDLE] -> Is(Type::NOTHING), Any => |rt, a| {
        pipe_end(rt, a[0])?.close();
        Ok(Value::NOTHING)
    };
}

fn require_commands(rt: &NoGc) -> Outcome<()> {
    require_system(rt, "commands")?;
    let allowed = Host::of(rt).permissions().commands;
    require(rt, allowed, "run commands")
}

fn child(rt: &NoGc, handle: Value) -> Outcome<Arc<Child>> {
    rt.as_handle(handle).as_deref().cloned().ok_or_else(|| rt.argument_error("expected the handle of a process"))
}

fn pipe_end(rt: &NoGc, handle: Value) -> Outcome<Rc<PipeEnd>> {
    rt.as_handle(handle).ok_or_else(|| rt.argument_error("expected the handle of a pipe"))
}

/// Where to put what is written to a handle, if that is the end of a pipe.
pub(crate) fn pipe_queue(rt: &NoGc, handle: Value) -> Outcome<Option<Arc<PipeQueue>>> {
    let queue = rt.as_handle::<PipeEnd>(handle).map(|end| end.queue(false).cloned());
    queue.transpose().map_err(|error| failure(rt, "write", &error))
}

fn spawn(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    require_commands(rt)?;
    let words = os_strings(rt, args[0])?;
    let variables = os_strings(rt, args[1])?;
    let (program, arguments) = words.split_first().ok_or_else(|| rt.argument_error("cannot spawn empty command"))?;
    let sizes = words.iter().chain(variables.iter()).map(|word| BYTES_PER_WORD + 2 * word.len());
    let _reservation = rt.limits().reserve(sizes.fold(0, usize::saturating_add))?;

    let mut command = Command::new(program);
    command.args(arguments).env_clear().envs(variables.as_chunks().0.iter().map(|[name, value]| (name, value)));
    let folder = os_string(rt, args[2])?;
    if !folder.is_empty() {
        command.current_dir(folder);
    }
    command.stdin(stdio(rt, args[3])?).stdout(stdio(rt, args[4])?).stderr(stdio(rt, args[5])?);

    let host = Host::of(rt);
    // What the script has written comes before what the child writes, and the child may read the script's files.
    host.flush(rt)?;
    let is_detached = args[7] == Value::bool(true);
    // Only the terminal's own process group may read from it.
    let leads_group = is_detached || host.children.has_groups.get() && !terminal::is_terminal(host, 0);
    Ok(match host.children.spawn(command, int(args[6]), leads_group, is_detached) {
        Ok(child) => rt.new_handle(child),
        Err(error) => rt.tuple(&[rt.string(&reason(&error)), Value::int(error_code(&error))]),
    })
}

fn os_strings(rt: &NoGc, vector: Value) -> Outcome<ChargedVec<'_, &OsStr>> {
    let items = rt.as_array(vector).ok_or_else(|| rt.argument_error("expected a vector of strings"))?.items()?;
    ChargedVec::try_collect(rt.limits(), items.iter().map(|&item| os_string(rt, item)))
}

fn os_string(rt: &NoGc, value: Value) -> Outcome<&OsStr> {
    let bytes = text(rt, value)?;
    if bytes.contains(&0) {
        return Err(rt.argument_error("strings containing NUL cannot be passed to spawned processes"));
    }
    let path = files::path_of_bytes(bytes).ok_or_else(|| rt.argument_error("a command must be valid UTF-8"))?;
    Ok(path.as_os_str())
}

fn stdio(rt: &NoGc, target: Value) -> Outcome<Stdio> {
    let host = Host::of(rt);
    match target.as_int() {
        Some(0) if host.permissions().stdin => Ok(Stdio::inherit()),
        Some(1) if host.is_native(stream(1)) => Ok(io::stdout().into()),
        Some(2) if host.is_native(stream(2)) => Ok(io::stderr().into()),
        _ if target.ty() != Type::HANDLE => Ok(Stdio::null()),
        _ => match rt.as_handle::<PipeEnd>(target) {
            Some(end) => end.duplicate().map_err(|error| failure(rt, "pipe", &error)),
            None => files::duplicate(rt, target).map(Stdio::from),
        },
    }
}

/// Scripts look for Julia's words in the common cases.
fn reason(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file or directory (ENOENT)".to_owned(),
        io::ErrorKind::PermissionDenied => "permission denied (EACCES)".to_owned(),
        io::ErrorKind::BrokenPipe => "broken pipe (EPIPE)".to_owned(),
        _ => error.to_string(),
    }
}

fn failure(rt: &NoGc, operation: &str, error: &io::Error) -> Thrown {
    io_error(rt, &format!("{operation}: {}", reason(error)), error)
}
