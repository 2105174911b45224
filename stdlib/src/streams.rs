//! Writing to the standard streams and to vectors of bytes, and reading standard input.

use std::io::{self, Read};

use fourtrack_runtime::platform::to_offset;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Array, NoGc, Outcome, Type, Value, primitives};

use crate::Host;
use crate::commands::pipe_queue;
use crate::files::open_file;
use crate::host::{Stream, Target, require, stream_error};
use crate::text::Piece;

const STDERR: i64 = 2;
const BYTES_IN_A_SEARCH: usize = 1 << 10;
/// The most bytes that one read fetches.
const CHUNK_SIZE: usize = 16 << 10;

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(descriptor, pieces...)`: prints to standard output or error, and counts the bytes.
    STREAM_WRITE "stream_write" [Is(Type::INT64), Rest(Type::ANY)] -> Is(Type::INT64), Any => write_stream;
    STREAM_FLUSH "stream_flush" [] -> Is(Type::NOTHING), Any => |rt, _| Host::of(rt).flush(rt).map(|()| Value::NOTHING);
    /// `(descriptor, target)`: sends a standard stream to the host's of that descriptor, to a file or to a pipe.
    /// With `true` the engine keeps the output, and with `false` it drops it.
    STREAM_DIVERT "stream_divert!" [Is(Type::INT64), Any] -> Is(Type::NOTHING), Any => divert;
    /// Takes the output that the engine has kept.
    STREAM_CAPTURED "stream_captured" [] -> Is(Type::STRING), Any
        => |rt, _| rt.string_from_bytes(&Host::of(rt).captured.take());
    /// The next bytes of standard input, as a string that is empty at the end.
    STDIN_READ "stdin_read" [] -> Is(Type::STRING), Any => read_stdin;
    /// `(bytes, at, pieces...)`: prints into a vector from an index on, lengthens it as needed, and counts the bytes.
    BYTES_WRITE "bytes_write!" [Is(Type::ARRAY), Is(Type::INT64), Rest(Type::ANY)] -> Is(Type::INT64), Any => write_bytes;
    /// `(bytes, byte, from)`: the first index from that one on at which a vector holds the byte, or 0.
    BYTES_FIND "bytes_find" [Is(Type::ARRAY), Is(Type::UINT8), Is(Type::INT64)] -> Is(Type::INT64), Any => |rt, a| {
        let byte = a[1].bits() as u8;
        let vector = byte_vector(rt, a[0])?;
        // A line at a time is read from a long vector, so the search pays for it a chunk at a time.
        for start in (to_offset(int(a[2]))..vector.len()).step_by(BYTES_IN_A_SEARCH) {
            let chunk = start..vector.len().min(start + BYTES_IN_A_SEARCH);
            if let Some(offset) = vector.with_bytes(chunk, |bytes, _| Ok(memchr::memchr(byte, bytes)))? {
                return Ok(Value::int((start + offset + 1) as i64));
            }
        }
        Ok(Value::int(0))
    };
    /// `(bytes, first, last)`: those bytes as a string.
    BYTES_TEXT "bytes_text" [Is(Type::ARRAY), Is(Type::INT64), Is(Type::INT64)] -> Is(Type::STRING), Any => bytes_text;
}

fn write_stream(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let host = Host::of(rt);
    let mut count = 0;
    for &value in &args[1..] {
        let piece = Piece::of(rt, value)?;
        host.write(rt, stream(int(args[0])), &piece)?;
        count += piece.len();
    }
    Ok(Value::int(count as i64))
}

pub(crate) fn stream(descriptor: i64) -> Stream {
    if descriptor == STDERR { Stream::Error } else { Stream::Output }
}

fn divert(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let target = match args[1].as_int() {
        Some(descriptor) => Target::Host(stream(descriptor)),
        None if args[1] == Value::bool(true) => Target::Captured,
        None if args[1] == Value::bool(false) => Target::Nowhere,
        None => match pipe_queue(rt, args[1])? {
            Some(queue) => Target::Pipe(queue),
            None => Target::File(open_file(rt, args[1])?),
        },
    };
    Host::of(rt).divert(stream(int(args[0])), target);
    Ok(Value::NOTHING)
}

pub(crate) fn read_stdin(rt: &NoGc, _: &[Value]) -> Outcome<Value> {
    let allowed = Host::of(rt).permissions().stdin;
    require(rt, allowed, "read standard input")?;
    // A prompt must appear before the program waits for its answer.
    Host::of(rt).flush(rt)?;
    read_chunk(rt, |chunk| io::stdin().read(chunk).map_err(|error| stream_error(rt, error)))
}

/// The bytes that one call of `read` fetches, as a string.
pub(crate) fn read_chunk(rt: &NoGc, read: impl FnOnce(&mut [u8]) -> Outcome<usize>) -> Outcome<Value> {
    let mut chunk = vec![0; CHUNK_SIZE];
    let count = read(&mut chunk)?;
    rt.string_from_bytes(&chunk[..count])
}

fn byte_vector(rt: &NoGc, value: Value) -> Outcome<Array<'_>> {
    let vector = rt.as_array(value).filter(|array| array.element_type() == Type::UINT8 && array.dimensions() == 1);
    vector.ok_or_else(|| rt.argument_error("expected a Vector{UInt8}"))
}

fn write_bytes(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let vector = byte_vector(rt, args[0])?;
    let start = to_offset(int(args[1]));
    if start > vector.len() {
        return Err(rt.bounds_error(args[0], &args[1..2]));
    }
    let mut at = start;
    for &value in &args[2..] {
        let piece = Piece::of(rt, value)?;
        let end = at + piece.len();
        if end > vector.len() {
            vector.grow(vector.len(), end - vector.len())?;
        }
        vector.with_bytes(at..end, |bytes, _| {
            bytes.copy_from_slice(&piece);
            Ok(())
        })?;
        at = end;
    }
    Ok(Value::int((at - start) as i64))
}

fn bytes_text(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let range = crate::text::byte_range(args[1], args[2]);
    let vector = byte_vector(rt, args[0])?;
    if range.start > range.end || range.end > vector.len() {
        return Err(rt.bounds_error(args[0], &args[2..]));
    }
    vector.to_string(range)
}
