//! Where a script's path leads, and the only way to the file system.
//!
//! Under a grant, each operation goes through a [`Dir`] of the granted folder, which no path can leave, whatever
//! changes meanwhile. A `Dir` takes only relative paths and follows no absolute link, so a path is first resolved to
//! choose the folder and the rest. The confinement does not rest on that step.
//!
//! A folder is opened anew for each operation. So an idle engine holds no descriptor, and the host may make or replace
//! the folder at any time.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, is_separator};
use std::{fs, io};

use cap_std::ambient_authority;
pub(super) use cap_std::fs::OpenOptions;
use cap_std::fs::{Dir, File, Metadata};
use fourtrack_runtime::{Outcome, Runtime, Thrown};

use super::status;
pub(super) use super::status::{create_symlink, set_permissions};
use crate::Host;
use crate::host::refusal;

/// Linux gives up after as many.
const MOST_LINKS: usize = 40;
/// No system takes a longer path, and resolving one takes quadratic time.
const LONGEST_PATH: usize = 32 << 10;

/// What a path stands for when its last part is a link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LastLink {
    Follow,
    Keep,
}

/// A file or folder that scripts may reach. It need not exist.
pub(super) enum Place<'path> {
    /// The host allows all files.
    Anywhere(&'path Path),
    /// `rest` is empty for the granted folder itself.
    Granted { folder: PathBuf, rest: PathBuf },
}

impl<'path> Place<'path> {
    /// Throws unless scripts may reach the path.
    pub fn of(rt: &Runtime, path: &'path Path, last_link: LastLink) -> Outcome<Place<'path>> {
        Place::find(rt, path, last_link).ok_or_else(|| refuse(rt, path))
    }

    pub fn find(rt: &Runtime, path: &'path Path, last_link: LastLink) -> Option<Place<'path>> {
        if Host::of(rt).permissions().all_files {
            return Some(Place::Anywhere(path));
        }
        let grants = granted_folders(rt);
        if grants.is_empty() {
            return None;
        }
        let real = resolve(path, last_link)?;
        // A grant may name a plain file, which is then reached from its parent.
        let file_grant = || grants.contains(&real).then(|| real.parent().filter(|_| real.is_file()))?;
        // Scripts can replace a granted folder that lies in another, so only the outermost is safe to open by its path.
        let folders = grants.iter().map(PathBuf::as_path).filter(|folder| real.starts_with(folder) && folder.is_dir());
        let folder = folders.min().or_else(file_grant)?.to_owned();
        let mut rest = real.strip_prefix(&folder).ok()?.to_owned();
        rest.extend(folder_ending(path));
        Some(Place::Granted { folder, rest })
    }

    pub fn open(&self, options: &OpenOptions) -> io::Result<fs::File> {
        let anywhere = |path: &Path| File::open_ambient_with(path, options, ambient_authority());
        self.apply(anywhere, |dir, rest| dir.open_with(rest, options)).map(File::into_std)
    }

    /// The numbers that [`status::numbers`] lists.
    pub fn status(&self, last_link: LastLink) -> io::Result<[u64; 12]> {
        let found = if last_link == LastLink::Follow { self.metadata() } else { self.link_metadata() };
        found.map(|found| status::numbers(&found))
    }

    pub fn is_link(&self) -> bool {
        self.link_metadata().is_ok_and(|found| found.is_symlink())
    }

    fn metadata(&self) -> io::Result<Metadata> {
        self.apply(|path| path.metadata().map(Metadata::from_just_metadata), |dir, rest| dir.metadata(rest))
    }

    fn link_metadata(&self) -> io::Result<Metadata> {
        let anywhere = |path: &Path| path.symlink_metadata().map(Metadata::from_just_metadata);
        self.apply(anywhere, |dir, rest| dir.symlink_metadata(rest))
    }

    pub fn real_path(&self) -> io::Result<PathBuf> {
        match self {
            Place::Anywhere(path) => path.canonicalize(),
            Place::Granted { folder, rest } => self.metadata().map(|_| folder.join(rest).components().collect()),
        }
    }

    /// The same as users write it, which on Windows is without `\\?\`.
    pub fn plain_real_path(&self) -> io::Result<PathBuf> {
        self.real_path().map(|real| dunce::simplified(&real).to_owned())
    }

    /// Whether both lead to one file, also by hard links.
    #[cfg(unix)]
    pub fn is_same_file(&self, other: &Place) -> io::Result<bool> {
        use cap_std::fs::MetadataExt;

        let identity = |place: &Place| place.metadata().map(|found| (found.dev(), found.ino()));
        Ok(identity(self)? == identity(other)?)
    }

    /// Stable Rust gives no identity of a file here, so hard links count as different files.
    #[cfg(not(unix))]
    pub fn is_same_file(&self, other: &Place) -> io::Result<bool> {
        Ok(self.real_path()? == other.real_path()?)
    }

    pub fn read_link(&self) -> io::Result<PathBuf> {
        self.apply(|path| path.read_link(), |dir, rest| dir.read_link_contents(rest))
    }

    /// The file has its permissions from the start, so nobody else can open it meanwhile.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn create_file(&self, permissions: u32) -> io::Result<fs::File> {
        let mut options = OpenOptions::new();
        options.read(true).write(true).create_new(true);
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::mode(&mut options, permissions & 0o777);
        self.open(&options)
    }

    #[cfg(unix)]
    pub fn create_folder(&self, permissions: u32) -> io::Result<()> {
        use std::os::unix::fs::DirBuilderExt as _;

        use cap_std::fs::{DirBuilder, DirBuilderExt as _};

        let mode = permissions & 0o777;
        self.apply(
            |path| fs::DirBuilder::new().mode(mode).create(path),
            |dir, rest| dir.create_dir_with(rest, DirBuilder::new().mode(mode)),
        )
    }

    #[cfg(not(unix))]
    pub fn create_folder(&self, _permissions: u32) -> io::Result<()> {
        self.apply(|path| fs::create_dir(path), |dir, rest| dir.create_dir(rest))
    }

    /// Makes a link with the contents of this one. That reaches no further than moving the link would.
    #[cfg(unix)]
    pub fn copy_link(&self, rt: &Runtime, target: &Place) -> io::Result<()> {
        let contents = self.read_link()?;
        let before = granted_folders(rt);
        target.apply(
            |path| std::os::unix::fs::symlink(&contents, path),
            |dir, rest| dir.symlink_contents(&contents, rest),
        )?;
        // As in `rename`, the link must not redirect a grant.
        if matches!(target, Place::Granted { .. }) && granted_folders(rt) != before {
            target.remove()?;
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Ok(())
    }

    #[cfg(not(unix))]
    pub fn copy_link(&self, _: &Runtime, _: &Place) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The names in a folder.
    pub fn list(&self) -> io::Result<Box<dyn Iterator<Item = io::Result<OsString>>>> {
        type Names = Box<dyn Iterator<Item = io::Result<OsString>>>;
        self.apply(
            |path| Ok(Box::new(path.read_dir()?.map(|entry| Ok(entry?.file_name()))) as Names),
            |dir, rest| Ok(Box::new(dir.read_dir(rest)?.map(|entry| Ok(entry?.file_name()))) as Names),
        )
    }

    /// Removes a file, a link or an empty folder.
    pub fn remove(&self) -> io::Result<()> {
        match self {
            Place::Granted { folder, .. } if self.is_granted_folder() => open_folder(folder)?.remove_open_dir(),
            // A `Dir` reads `name/` as `name/.`, which it can't remove.
            Place::Granted { folder, rest } if folder_ending(rest) == Some("") => {
                open_folder(folder)?.remove_dir(rest.components().as_path())
            }
            _ if self.link_metadata()?.is_dir() => {
                self.apply(|path| fs::remove_dir(path), |dir, rest| dir.remove_dir(rest))
            }
            _ => self.apply(|path| fs::remove_file(path), |dir, rest| dir.remove_file(rest)),
        }
    }

    pub fn rename(&self, rt: &Runtime, target: &Place) -> io::Result<()> {
        if let Place::Anywhere(_) = self {
            return self.rename_unchecked(target);
        }
        // A grant's path may lead through a granted folder, and a link that is moved there would redirect the grant.
        let before = granted_folders(rt);
        self.rename_unchecked(target)?;
        if granted_folders(rt) != before {
            target.rename_unchecked(self)?;
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Ok(())
    }

    fn rename_unchecked(&self, target: &Place) -> io::Result<()> {
        match (self, target) {
            (Place::Anywhere(source), Place::Anywhere(target)) => fs::rename(source, target),
            (Place::Granted { folder, rest }, Place::Granted { folder: to_folder, rest: to_rest })
                if !self.is_granted_folder() && !target.is_granted_folder() =>
            {
                open_folder(folder)?.rename(rest, &open_folder(to_folder)?, to_rest)
            }
            // The name of a granted folder lies outside it.
            _ => Err(io::ErrorKind::PermissionDenied.into()),
        }
    }

    fn is_granted_folder(&self) -> bool {
        matches!(self, Place::Granted { rest, .. } if rest.as_os_str().is_empty())
    }

    fn apply<T>(
        &self,
        anywhere: impl FnOnce(&Path) -> io::Result<T>,
        granted: impl FnOnce(&Dir, &Path) -> io::Result<T>,
    ) -> io::Result<T> {
        match self {
            Place::Anywhere(path) => anywhere(path),
            Place::Granted { folder, .. } if self.is_granted_folder() => granted(&open_folder(folder)?, Path::new(".")),
            Place::Granted { folder, rest } => granted(&open_folder(folder)?, rest),
        }
    }
}

pub(super) fn refuse(rt: &Runtime, path: &Path) -> Thrown {
    refusal(rt, format_args!("reach the file {path:?}"))
}

/// Whether an operation failed because it would have left its granted folder. The system's own refusals have a number.
pub(super) fn is_escape(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied && error.raw_os_error().is_none()
}

fn open_folder(folder: &Path) -> io::Result<Dir> {
    Dir::open_ambient_dir(folder, ambient_authority())
}

/// Where the grants lead now.
fn granted_folders(rt: &Runtime) -> Vec<PathBuf> {
    Host::of(rt).permissions().folders.iter().filter_map(|folder| resolve(folder, LastLink::Follow)).collect()
}

/// The absolute path without links and `..`. Its last parts need not exist yet.
pub(super) fn resolve(path: &Path, last_link: LastLink) -> Option<PathBuf> {
    if path.as_os_str().len() > LONGEST_PATH {
        return None;
    }
    let keeps_link = last_link == LastLink::Keep && folder_ending(path) != Some(".");
    let path: PathBuf = std::path::absolute(path).ok()?.components().collect();
    if keeps_link && path.is_symlink() {
        return Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    }
    follow_links(path)
}

fn follow_links(mut path: PathBuf) -> Option<PathBuf> {
    for _ in 0..MOST_LINKS {
        let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
        let missing = path.strip_prefix(existing).ok()?.components();
        if !missing.clone().all(|part| matches!(part, Component::Normal(_))) {
            return None;
        }
        if let Ok(real) = existing.canonicalize() {
            return Some(real.components().chain(missing).collect());
        }
        // It is a link whose target does not exist yet.
        let target = existing.parent()?.join(existing.read_link().ok()?);
        path = target.components().chain(missing).collect();
    }
    None
}

/// The last part of a path that can only name a folder: none after a separator, or a dot for `.` and `..`.
/// Resolving drops it, though the system heeds it: `file/` can't be read, and `folder/.` can't be removed.
pub(super) fn folder_ending(path: &Path) -> Option<&'static str> {
    let text = path.to_string_lossy();
    let trimmed = text.trim_end_matches(is_separator);
    match trimmed.rsplit(is_separator).next() {
        Some("." | "..") => Some("."),
        _ => (trimmed.len() < text.len()).then_some(""),
    }
}
