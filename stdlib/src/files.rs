//! Files and folders. Every path is checked against the host's permissions first.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::rc::Rc;
use std::time::UNIX_EPOCH;

use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Outcome, Param, Runtime, Type, Value, primitives};

use crate::Host;
use crate::host::require;
use crate::streams::{CHUNK_SIZE, stream_error};
use crate::text::Piece;

/// What the handle of a file owns. It is empty once closed.
pub(crate) type OpenFile = RefCell<Option<BufWriter<File>>>;

const PATH: Param = Param::Is(Type::STRING);
const FILE: Param = Param::Is(Type::HANDLE);
const FLAG: Param = Param::Is(Type::BOOL);

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(path, read, write, create, truncate, append)`.
    FILE_OPEN "file_open" [PATH, FLAG, FLAG, FLAG, FLAG, FLAG] -> Is(Type::HANDLE), Any => open;
    /// The next bytes, as a string that is empty at the end.
    FILE_READ "file_read" [FILE] -> Is(Type::STRING), Any => |rt, a| with_file(rt, a[0], |file| {
        file.flush()?;
        let mut chunk = vec![0; CHUNK_SIZE];
        let count = file.get_mut().read(&mut chunk)?;
        Ok(rt.string_from_bytes(&chunk[..count]))
    });
    FILE_WRITE "file_write" [FILE, Any] -> Is(Type::INT64), Any => |rt, a| {
        let piece = Piece::of(rt, a[1])?;
        with_file(rt, a[0], |file| file.write_all(&piece).map(|()| Value::int(piece.len() as i64)))
    };
    /// `(file, offset, origin)`: moves from the start (0), the cursor (1) or the end (2), and gives the new position.
    FILE_SEEK "file_seek" [FILE, Is(Type::INT64), Is(Type::INT64)] -> Is(Type::INT64), Any => |rt, a| {
        let target = match (int(a[2]), int(a[1])) {
            (0, offset) => SeekFrom::Start(offset as u64),
            (1, offset) => SeekFrom::Current(offset),
            (_, offset) => SeekFrom::End(offset),
        };
        with_file(rt, a[0], |file| file.seek(target).map(|position| Value::int(position as i64)))
    };
    FILE_FLUSH "file_flush" [FILE] -> Is(Type::NOTHING), Any
        => |rt, a| with_file(rt, a[0], |file| file.flush().map(|()| Value::NOTHING));
    FILE_CLOSE "file_close" [FILE] -> Is(Type::NOTHING), Any => |rt, a| {
        let flushed = open_file(rt, a[0])?.take().map_or(Ok(()), |mut file| file.flush());
        flushed.map(|()| Value::NOTHING).map_err(|error| stream_error(rt, error))
    };

    /// `:file`, `:folder`, `:other` or `:none`.
    PATH_KIND "path_kind" [PATH] -> Is(Type::SYMBOL), Any => |rt, a| {
        let kind = |it: fs::Metadata| if it.is_file() { "file" } else if it.is_dir() { "folder" } else { "other" };
        Ok(Value::symbol(rt.symbol(path(rt, a[0])?.metadata().map_or("none", kind))))
    };
    PATH_IS_LINK "path_is_link" [PATH] -> Is(Type::BOOL), Any => |rt, a| Ok(Value::bool(path(rt, a[0])?.is_symlink()));
    PATH_SIZE "path_size" [PATH] -> Is(Type::INT64), Any
        => |rt, a| Ok(Value::int(path(rt, a[0])?.metadata().map_or(0, |found| found.len() as i64)));
    /// When a file was last changed, in seconds since 1970, or 0.
    PATH_TIME "path_time" [PATH] -> Is(Type::FLOAT64), Any => |rt, a| {
        let changed = path(rt, a[0])?.metadata().and_then(|found| found.modified()).unwrap_or(UNIX_EPOCH);
        Ok(Value::float(changed.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()))
    };
    PATH_RESOLVE "path_resolve" [PATH] -> Is(Type::STRING), Any
        => |rt, a| at_path(rt, a[0], "resolve", fs::canonicalize).map(|real| rt.string(&real.to_string_lossy()));
    /// Removes a file, a link or an empty folder.
    PATH_REMOVE "path_remove" [PATH] -> Is(Type::NOTHING), Any => |rt, a| {
        let remove = |path: &Path| if path.symlink_metadata()?.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) };
        at_path(rt, a[0], "remove", remove).map(|()| Value::NOTHING)
    };
    PATH_RENAME "path_rename" [PATH, PATH] -> Is(Type::NOTHING), Any => |rt, a| {
        let target = path(rt, a[1])?;
        at_path(rt, a[0], "move", |source| fs::rename(source, target)).map(|()| Value::NOTHING)
    };
    FOLDER_CREATE "folder_create" [PATH] -> Is(Type::NOTHING), Any
        => |rt, a| at_path(rt, a[0], "create", fs::create_dir).map(|()| Value::NOTHING);
    FOLDER_LIST "folder_list" [PATH] -> Is(Type::ARRAY), Any => |rt, a| {
        let list = |folder| fs::read_dir(folder)?.map(|entry| Ok(rt.string(&entry?.file_name().to_string_lossy()))).collect();
        let names: Vec<Value> = at_path(rt, a[0], "list", list)?;
        rt.vector(Type::STRING, &names)
    };
    FOLDER_CURRENT "folder_current" [] -> Is(Type::STRING), Any
        => |rt, _| at_path(rt, rt.string("."), "find", |_| std::env::current_dir()).map(|it| rt.string(&it.to_string_lossy()));
    FOLDER_TEMPORARY "folder_temporary" [] -> Is(Type::STRING), Any
        => |rt, _| Ok(rt.string(&std::env::temp_dir().to_string_lossy()));
    FOLDER_ENTER "folder_enter" [PATH] -> Is(Type::NOTHING), Any => |rt, a| {
        // The working folder belongs to the whole process.
        let allowed = Host::of(rt).permissions().all_files;
        require(rt, allowed, "change the working folder")?;
        at_path(rt, a[0], "enter", std::env::set_current_dir).map(|()| Value::NOTHING)
    };
}

fn path(rt: &Runtime, value: Value) -> Outcome<&Path> {
    let path = Path::new(rt.as_str(value).ok_or_else(|| rt.argument_error("a path must be valid UTF-8"))?);
    Host::check_path(rt, path).map(|()| path)
}

fn at_path<'rt, T>(
    rt: &'rt Runtime,
    value: Value,
    verb: &str,
    action: impl FnOnce(&'rt Path) -> io::Result<T>,
) -> Outcome<T> {
    let path = path(rt, value)?;
    action(path).map_err(|error| rt.throw_message("IOError", format!("cannot {verb} {path:?}: {error}")))
}

fn open(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let (path, flag) = (path(rt, args[0])?, |index: usize| args[index] == Value::bool(true));
    let opened =
        File::options().read(flag(1)).write(flag(2)).create(flag(3)).truncate(flag(4)).append(flag(5)).open(path);
    let file = opened.map_err(|error| {
        let number = Value::int(error.raw_os_error().unwrap_or(0).into());
        let message = error.to_string();
        let reason = message.split(" (os error").next().unwrap_or_default();
        rt.throw_new("SystemError", &[rt.string(&format!("opening file {path:?}")), number, rt.string(reason)])
    })?;
    let file = Rc::new(OpenFile::new(Some(BufWriter::new(file))));
    Host::of(rt).track_file(&file);
    Ok(rt.new_handle(file))
}

pub(crate) fn open_file(rt: &Runtime, handle: Value) -> Outcome<&Rc<OpenFile>> {
    rt.as_handle(handle).ok_or_else(|| rt.argument_error("expected the handle of a file"))
}

fn with_file(
    rt: &Runtime,
    handle: Value,
    action: impl FnOnce(&mut BufWriter<File>) -> io::Result<Value>,
) -> Outcome<Value> {
    Host::of(rt).has_output.set(true);
    let result = open_file(rt, handle)?.borrow_mut().as_mut().map(action);
    result.ok_or_else(|| rt.argument_error("the file is closed"))?.map_err(|error| stream_error(rt, error))
}
