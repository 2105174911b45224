//! Stands in for `places` on WebAssembly, which has no file system. Reading a script's path has thrown before any of
//! this is reached.

use std::convert::Infallible;
use std::ffi::OsString;
pub(super) use std::fs::OpenOptions;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::{fs, io};

use fourtrack_runtime::{Outcome, Runtime, Thrown};

use crate::host::refusal;

#[derive(Clone, Copy)]
pub(super) enum LastLink {
    Follow,
    Keep,
}

pub(super) struct Place<'path>(Infallible, PhantomData<&'path Path>);

macro_rules! unreachable_methods {
    ($($name:ident($($parameter:ty),*) -> $result:ty;)*) => {
        $(pub fn $name(&self, $(_: $parameter),*) -> $result { match self.0 {} })*
    };
}

impl<'path> Place<'path> {
    pub fn of(rt: &Runtime, path: &'path Path, _: LastLink) -> Outcome<Place<'path>> {
        Err(refuse(rt, path))
    }

    pub fn find(_: &Runtime, _: &'path Path, _: LastLink) -> Option<Place<'path>> {
        None
    }

    unreachable_methods! {
        open(&OpenOptions) -> io::Result<fs::File>;
        status(LastLink) -> io::Result<[u64; 12]>;
        is_link() -> bool;
        real_path() -> io::Result<PathBuf>;
        plain_real_path() -> io::Result<PathBuf>;
        is_same_file(&Place) -> io::Result<bool>;
        read_link() -> io::Result<PathBuf>;
        create_file(u32) -> io::Result<fs::File>;
        create_folder(u32) -> io::Result<()>;
        copy_link(&Runtime, &Place) -> io::Result<()>;
        list() -> io::Result<Vec<io::Result<OsString>>>;
        remove() -> io::Result<()>;
        rename(&Runtime, &Place) -> io::Result<()>;
    }
}

pub(super) fn refuse(rt: &Runtime, path: &Path) -> Thrown {
    refusal(rt, format_args!("reach the file {path:?}"))
}

pub(super) fn is_escape(_: &io::Error) -> bool {
    false
}

pub(super) fn resolve(_: &Path, _: LastLink) -> Option<PathBuf> {
    None
}

pub(super) fn folder_ending(_: &Path) -> Option<&'static str> {
    None
}

pub(super) fn set_permissions(_: &Path, _: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn create_symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
