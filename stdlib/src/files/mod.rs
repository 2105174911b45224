//! Opening, reading and writing files. [`paths`] has the operations on paths, and [`places`] confines both.

mod open;
pub(crate) mod paths;
#[cfg_attr(target_family = "wasm", path = "no_places.rs")]
mod places;
#[cfg(not(target_family = "wasm"))]
mod status;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{NoGc, Outcome, Param, Thrown, Type, Value, primitives};

use self::open::Writer;
pub(crate) use self::open::{OpenFile, OpenFiles, lock};
use self::places::{LastLink, OpenOptions, Place};
use crate::Host;
use crate::host::require_system;
use crate::streams::read_chunk;
use crate::text::Piece;

/// `EMFILE`, by which the library knows that a collection may make room.
const TOO_MANY_OPEN_FILES: i32 = 24;

const PATH: Param = Param::Is(Type::STRING);
const FILE: Param = Param::Is(Type::HANDLE);
const INT: Param = Param::Is(Type::INT64);
const FLAG: Param = Param::Is(Type::BOOL);

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(path, read, write, create, truncate, append)`. Appending to a file that is also read only starts at the end.
    FILE_OPEN "file_open" [PATH, FLAG, FLAG, FLAG, FLAG, FLAG] -> Is(Type::HANDLE), Any => open;
    /// `(path, permissions)`: makes a file to read and write. It throws if anything, even a link, is at the path.
    FILE_CREATE "file_create" [PATH, INT] -> Is(Type::HANDLE), Any
        => |rt, a| open_with(rt, a[0], LastLink::Keep, |place| place.create_file(int(a[1]) as u32));
    FILE_SIZE "file_size" [FILE] -> Is(Type::INT64), Any => |rt, a| {
        let found = with_file(rt, a[0], "measuring", |file| file.flush().and_then(|()| file.get_ref().metadata()))?;
        Ok(Value::int(found.len() as i64))
    };
    FILE_RESIZE "file_resize" [FILE, INT] -> Is(Type::NOTHING), Any => |rt, a| {
        let resize = |file: &mut Writer| file.flush().and_then(|()| file.get_ref().set_len(int(a[1]) as u64));
        with_file(rt, a[0], "resizing", resize).map(|()| Value::NOTHING)
    };
    /// Marks a file as changed now.
    FILE_TOUCH "file_touch" [FILE] -> Is(Type::NOTHING), Any => |rt, a| {
        with_file(rt, a[0], "touching", |file| file.get_ref().set_modified(SystemTime::now())).map(|()| Value::NOTHING)
    };
    /// The next bytes, as a string that is empty at the end.
    FILE_READ "file_read" [FILE] -> Is(Type::STRING), Any => |rt, a| read_chunk(rt, |chunk| {
        with_file(rt, a[0], "reading", |file| file.flush().and_then(|()| file.get_mut().read(chunk)))
    });
    FILE_WRITE "file_write" [FILE, Any] -> Is(Type::INT64), Any => |rt, a| {
        let piece = Piece::of(rt, a[1])?;
        write(rt, &open_file(rt, a[0])?, &piece).map(|()| Value::int(piece.len() as i64))
    };
    /// `(file, offset, origin)`: moves from the start (0), the cursor (1) or the end (2), and gives the new position.
    FILE_SEEK "file_seek" [FILE, Is(Type::INT64), Is(Type::INT64)] -> Is(Type::INT64), Any => |rt, a| {
        let target = match (int(a[2]), int(a[1])) {
            (0, offset) => SeekFrom::Start(offset as u64),
            (1, offset) => SeekFrom::Current(offset),
            (_, offset) => SeekFrom::End(offset),
        };
        with_file(rt, a[0], "seeking in", |file| file.seek(target).map(|position| Value::int(position as i64)))
    };
    FILE_FLUSH "file_flush" [FILE] -> Is(Type::NOTHING), Any => |rt, a| {
        let file = open_file(rt, a[0])?;
        file_outcome(rt, &file, "flushing", file.flush()).map(|()| Value::NOTHING)
    };
    FILE_CLOSE "file_close" [FILE] -> Is(Type::NOTHING), Any => |rt, a| {
        let file = open_file(rt, a[0])?;
        file.close().map(|()| Value::NOTHING).map_err(|error| system_error(rt, "closing", file.path(), error))
    };
}

fn path(rt: &NoGc, value: Value) -> Outcome<&Path> {
    require_system(rt, "files")?;
    let bytes = rt.text_argument(value).read()?;
    if bytes.contains(&0) {
        return Err(rt.argument_error("a path must not hold a NUL character"));
    }
    path_of_bytes(bytes).ok_or_else(|| rt.argument_error("a path must be valid UTF-8"))
}

#[cfg(unix)]
pub(crate) fn path_of_bytes(bytes: &[u8]) -> Option<&Path> {
    use std::os::unix::ffi::OsStrExt;

    Some(Path::new(std::ffi::OsStr::from_bytes(bytes)))
}

#[cfg(not(unix))]
pub(crate) fn path_of_bytes(bytes: &[u8]) -> Option<&Path> {
    std::str::from_utf8(bytes).ok().map(Path::new)
}

fn open(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let flag = |index: usize| args[index] == Value::bool(true);
    let mut options = OpenOptions::new();
    options.read(flag(1)).write(flag(2)).create(flag(3)).truncate(flag(4));
    // Each write goes to the end, so that several writers of one log lose nothing.
    options.append(flag(5) && flag(2) && !flag(1) && !flag(4));
    open_with(rt, args[0], LastLink::Follow, |place| {
        let mut file = place.open(&options)?;
        if flag(5)
            && let Err(error) = file.seek(SeekFrom::End(0))
            && error.kind() != io::ErrorKind::NotSeekable
        {
            return Err(error);
        }
        Ok(file)
    })
}

fn open_with(
    rt: &NoGc,
    name: Value,
    last_link: LastLink,
    opener: impl FnOnce(&Place) -> io::Result<File>,
) -> Outcome<Value> {
    let path = path(rt, name)?;
    let place = Place::of(rt, path, last_link)?;
    let files = &Host::of(rt).files;
    if let Some(limit) = files.reached_limit() {
        let reason = format!("the host does not allow scripts to have more than {limit} open files");
        return Err(throw_system_error(rt, "opening", path, TOO_MANY_OPEN_FILES, &reason));
    }
    let file = files.add(path, opener(&place).map_err(|error| system_error(rt, "opening", path, error))?);
    Ok(rt.new_sized_handle(file.size(), file))
}

pub(crate) fn open_file(rt: &NoGc, handle: Value) -> Outcome<Arc<OpenFile>> {
    rt.as_handle(handle).as_deref().cloned().ok_or_else(|| rt.argument_error("expected the handle of a file"))
}

pub(crate) fn write(rt: &NoGc, file: &Arc<OpenFile>, bytes: &[u8]) -> Outcome<()> {
    file_outcome(rt, file, "writing to", file.write(bytes))
}

/// Flushes a file, unless it is closed.
pub(crate) fn flush(rt: &NoGc, file: &OpenFile) -> Outcome<()> {
    file.flush().unwrap_or(Ok(())).map_err(|error| system_error(rt, "flushing", file.path(), error))
}

/// Another descriptor of an open file, which shares its cursor.
pub(crate) fn duplicate(rt: &NoGc, handle: Value) -> Outcome<File> {
    with_file(rt, handle, "sharing", |file| file.flush().and_then(|()| file.get_ref().try_clone()))
}

fn with_file<T>(
    rt: &NoGc,
    handle: Value,
    doing: &str,
    action: impl FnOnce(&mut Writer) -> io::Result<T>,
) -> Outcome<T> {
    let file = open_file(rt, handle)?;
    file_outcome(rt, &file, doing, file.with_writer(action))
}

fn file_outcome<T>(rt: &NoGc, file: &OpenFile, doing: &str, result: Option<io::Result<T>>) -> Outcome<T> {
    let result = result.ok_or_else(|| rt.argument_error("the file is closed"))?;
    result.map_err(|error| system_error(rt, doing, file.path(), error))
}

fn system_error(rt: &NoGc, doing: &str, path: &Path, error: io::Error) -> Thrown {
    if places::is_escape(&error) {
        return places::refuse(rt, path);
    }
    let message = error.to_string();
    let reason = message.split(" (os error").next().unwrap_or_default();
    throw_system_error(rt, doing, path, error.raw_os_error().unwrap_or(0), reason)
}

fn throw_system_error(rt: &NoGc, doing: &str, path: &Path, number: i32, reason: &str) -> Thrown {
    let prefix = rt.string(&format!("{doing} file {path:?}"));
    rt.throw_new("SystemError", &[prefix, Value::int(number.into()), rt.string(reason)])
}
