//! Whether the standard streams are a terminal or have colours, and reading what is typed without showing it.

use std::io::{self, IsTerminal};

use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{NoGc, Outcome, Type, Value, primitives};

use crate::Host;
use crate::host::{Stream, stream_error};
use crate::streams::{read_stdin, stream};

primitives! {
    pub(crate) static PRIMITIVES;
    STREAM_IS_TERMINAL "stream_is_terminal" [Is(Type::INT64)] -> Is(Type::BOOL), Reads
        => |rt, a| Ok(Value::bool(is_terminal(Host::of(rt), int(a[0]))));
    STREAM_HAS_COLOR "stream_has_color" [Is(Type::INT64)] -> Is(Type::BOOL), Reads
        => |rt, a| Ok(Value::bool(Host::of(rt).has_color(stream(int(a[0])))));
    /// Like `stdin_read`, but a terminal doesn't show what is typed.
    /// A prompt that waits in standard output appears once that holds.
    STDIN_READ_HIDDEN "stdin_read_hidden" [] -> Is(Type::STRING), Any => |rt, _| {
        let read = || read_stdin(rt, &[]);
        if is_terminal(Host::of(rt), 0) { without_echo(rt, read) } else { read() }
    };
}

pub(crate) fn is_terminal(host: &Host, descriptor: i64) -> bool {
    match descriptor {
        0 => host.permissions().stdin && io::stdin().is_terminal(),
        1 => host.is_native(Stream::Output) && io::stdout().is_terminal(),
        _ => host.is_native(Stream::Error) && io::stderr().is_terminal(),
    }
}

#[cfg(unix)]
fn without_echo(rt: &NoGc, read: impl FnOnce() -> Outcome<Value>) -> Outcome<Value> {
    use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

    let failure = |error: rustix::io::Errno| stream_error(rt, error.into());
    let before = tcgetattr(io::stdin()).map_err(failure)?;
    let mut hidden = before.clone();
    // A signal could end the process while the terminal shows nothing. So Ctrl-C ends the line instead.
    hidden.local_modes -= LocalModes::ECHO | LocalModes::ISIG;
    hidden.special_codes[SpecialCodeIndex::VEOL] = before.special_codes[SpecialCodeIndex::VINTR];
    tcsetattr(io::stdin(), OptionalActions::Now, &hidden).map_err(failure)?;
    let text = read();
    tcsetattr(io::stdin(), OptionalActions::Now, &before).map_err(failure)?;
    text
}

#[cfg(not(unix))]
fn without_echo(rt: &NoGc, _: impl FnOnce() -> Outcome<Value>) -> Outcome<Value> {
    Err(stream_error(rt, io::Error::other("hiding what is typed is not supported on this system")))
}
