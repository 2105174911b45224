//! Looking at, making, moving and removing files and folders by their paths.

use std::path::Path;
use std::{fs, io};

use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{NoGc, Outcome, Thrown, Type, Value, primitives};

use super::places::{self, LastLink, Place};
use super::{FLAG, INT, PATH, path};
use crate::Host;
use crate::host::{io_error, require, require_system};

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(path, follows_links)`: a vector of the numbers that `stat` gives, or of zeros.
    PATH_STATUS "path_status" [PATH, FLAG] -> Is(Type::ARRAY), Any => |rt, a| {
        let last_link = if a[1] == Value::bool(true) { LastLink::Follow } else { LastLink::Keep };
        rt.vector(Type::UINT64, &place(rt, a[0], last_link)?.status(last_link).unwrap_or_default().map(Value::uint))
    };
    /// Whether the host lets scripts use the path.
    PATH_IS_REACHABLE "path_is_reachable" [PATH] -> Is(Type::BOOL), Any
        => |rt, a| Ok(Value::bool(Place::find(rt, path(rt, a[0])?, LastLink::Follow).is_some()));
    PATH_IS_LINK "path_is_link" [PATH] -> Is(Type::BOOL), Any => |rt, a| is_link(rt, path(rt, a[0])?).map(Value::bool);
    PATH_SET_PERMISSIONS "path_set_permissions" [PATH, INT] -> Is(Type::NOTHING), Any => |rt, a| {
        change_anywhere(rt, a[0], "change the permissions of", |path| places::set_permissions(path, int(a[1]) as u32))
    };
    /// Whether two paths lead to one file or folder.
    PATH_IS_SAME "path_is_same" [PATH, PATH] -> Is(Type::BOOL), Any => |rt, a| {
        let other = place(rt, a[1], LastLink::Follow)?;
        Ok(Value::bool(place(rt, a[0], LastLink::Follow)?.is_same_file(&other).unwrap_or(false)))
    };
    /// `(path, folder)`: whether the last part of the path, be it a link or missing, lies in the folder at any depth.
    PATH_IS_WITHIN "path_is_within" [PATH, PATH] -> Is(Type::BOOL), Any => is_within;
    PATH_RESOLVE "path_resolve" [PATH] -> Is(Type::STRING), Any => |rt, a| {
        at_path(rt, a[0], LastLink::Follow, "resolve", Place::plain_real_path).map(|real| rt.string(&real.to_string_lossy()))
    };
    /// Removes a file, a link or an empty folder.
    PATH_REMOVE "path_remove" [PATH] -> Is(Type::NOTHING), Any
        => |rt, a| at_path(rt, a[0], LastLink::Keep, "remove", Place::remove).map(|()| Value::NOTHING);
    /// Gives `false`, and moves nothing, if the paths lie on different file systems. So does `path_replace`.
    PATH_RENAME "path_rename" [PATH, PATH] -> Is(Type::BOOL), Any => rename;
    /// `(source, target, aside)`: moves the target aside and the source to its place, or neither. It is one primitive
    /// so that no limit can stop a script between the two.
    PATH_REPLACE "path_replace" [PATH, PATH, PATH] -> Is(Type::BOOL), Any => replace;
    LINK_COPY "link_copy" [PATH, PATH] -> Is(Type::NOTHING), Any => |rt, a| {
        let target = place(rt, a[1], LastLink::Keep)?;
        at_path(rt, a[0], LastLink::Keep, "copy", |link| link.copy_link(rt, &target)).map(|()| Value::NOTHING)
    };
    /// `(target, link, is_symbolic)`.
    LINK_CREATE "link_create" [PATH, PATH, FLAG] -> Is(Type::NOTHING), Any => |rt, a| {
        let target = path(rt, a[0])?;
        change_anywhere(rt, a[1], "make the link", |link| {
            if a[2] == Value::bool(true) { places::create_symlink(target, link) } else { fs::hard_link(target, link) }
        })
    };
    LINK_READ "link_read" [PATH] -> Is(Type::STRING), Any => |rt, a| {
        let target = at_path(rt, a[0], LastLink::Keep, "read the link", Place::read_link)?;
        rt.string_from_bytes(target.as_os_str().as_encoded_bytes())
    };
    /// `(path, permissions)`.
    FOLDER_CREATE "folder_create" [PATH, INT] -> Is(Type::NOTHING), Any => |rt, a| {
        at_path(rt, a[0], LastLink::Keep, "create", |place| place.create_folder(int(a[1]) as u32)).map(|()| Value::NOTHING)
    };
    FOLDER_LIST "folder_list" [PATH] -> Is(Type::ARRAY), Any => list;
    FOLDER_CURRENT "folder_current" [] -> Is(Type::STRING), Any => |rt, _| {
        let current = at_path(rt, rt.string("."), LastLink::Follow, "find", |_| std::env::current_dir())?;
        Ok(rt.string(&current.to_string_lossy()))
    };
    FOLDER_TEMPORARY "folder_temporary" [] -> Is(Type::STRING), Any
        => |rt, _| require_system(rt, "files").map(|()| rt.string(&std::env::temp_dir().to_string_lossy()));
    FOLDER_ENTER "folder_enter" [PATH] -> Is(Type::NOTHING), Any => |rt, a| {
        // The working folder belongs to the whole process.
        let allowed = Host::of(rt).permissions().all_files;
        require(rt, allowed, "change the working folder")?;
        let folder = path(rt, a[0])?;
        std::env::set_current_dir(folder).map(|()| Value::NOTHING).map_err(|error| path_error(rt, "enter", folder, error))
    };
}

fn place(rt: &NoGc, value: Value, last_link: LastLink) -> Outcome<Place<'_>> {
    Place::of(rt, path(rt, value)?, last_link)
}

fn at_path<'rt, T>(
    rt: &'rt NoGc,
    value: Value,
    last_link: LastLink,
    verb: &str,
    action: impl FnOnce(&Place<'rt>) -> io::Result<T>,
) -> Outcome<T> {
    let path = path(rt, value)?;
    action(&Place::of(rt, path, last_link)?).map_err(|error| path_error(rt, verb, path, error))
}

fn path_error(rt: &NoGc, verb: &str, path: &Path, error: io::Error) -> Thrown {
    if places::is_escape(&error) {
        return places::refuse(rt, path);
    }
    io_error(rt, &format!("cannot {verb} {path:?}: {error}"), &error)
}

/// A new link or a wider permission would outlast the script and could mislead the host, so no grant allows these.
fn change_anywhere(
    rt: &NoGc,
    value: Value,
    verb: &str,
    change: impl FnOnce(&Path) -> io::Result<()>,
) -> Outcome<Value> {
    let path = path(rt, value)?;
    require(rt, Host::of(rt).permissions().all_files, format_args!("{verb} {path:?}"))?;
    change(path).map(|()| Value::NOTHING).map_err(|error| path_error(rt, verb, path, error))
}

fn is_link(rt: &NoGc, path: &Path) -> Outcome<bool> {
    match Place::find(rt, path, LastLink::Keep) {
        Some(place) => Ok(place.is_link()),
        // What lies outside and leads inside is a link, as the path of a grant may be.
        None => Place::of(rt, path, LastLink::Follow).map(|_| places::folder_ending(path).is_none()),
    }
}

fn is_within(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let folder = at_path(rt, args[1], LastLink::Follow, "resolve", Place::real_path)?;
    let path = path(rt, args[0])?;
    if Place::find(rt, path, LastLink::Keep).is_none() {
        // The folder is within reach, so what is out of reach is not in it.
        return Ok(Value::bool(false));
    }
    Ok(Value::bool(places::resolve(path, LastLink::Keep).is_some_and(|real| real.starts_with(folder))))
}

fn rename(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let target = place(rt, args[1], LastLink::Keep)?;
    at_path(rt, args[0], LastLink::Keep, "move", |source| was_moved(source.rename(rt, &target)))
}

fn was_moved(renaming: io::Result<()>) -> io::Result<Value> {
    match renaming {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => Ok(Value::bool(false)),
        _ => renaming.map(|()| Value::bool(true)),
    }
}

fn replace(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let source = place(rt, args[0], LastLink::Keep)?;
    let target = place(rt, args[1], LastLink::Keep)?;
    let aside = place(rt, args[2], LastLink::Keep)?;
    at_path(rt, args[1], LastLink::Keep, "replace", |_| target.rename(rt, &aside))?;
    let renaming = source.rename(rt, &target);
    if renaming.is_err() {
        at_path(rt, args[2], LastLink::Keep, "move back", |_| aside.rename(rt, &target))?;
    }
    let name = path(rt, args[0])?;
    was_moved(renaming).map_err(|error| path_error(rt, "move", name, error))
}

fn list(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let folder = path(rt, args[0])?;
    let failure = |error| path_error(rt, "list", folder, error);
    let mut names = Vec::new();
    for name in Place::of(rt, folder, LastLink::Follow)?.list().map_err(failure)? {
        rt.check_limits()?;
        let name = name.map_err(failure)?;
        names.push(rt.string_from_bytes(name.as_encoded_bytes())?);
    }
    rt.vector(Type::STRING, &names)
}
