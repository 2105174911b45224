//! The status of a file as Unix has it, and what stands in for that on other systems.

use std::path::Path;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use cap_std::fs::Metadata;
use cap_std::time::SystemTime;

/// The device, inode, mode, links, user, group, special device, size, block size and blocks of a file, and then the
/// nanoseconds since 1970 at which it and its status last changed.
#[cfg(unix)]
pub(super) fn numbers(file: &Metadata) -> [u64; 12] {
    use cap_std::fs::MetadataExt;

    let changed = file.ctime().saturating_mul(1_000_000_000).saturating_add(file.ctime_nsec());
    [
        file.dev(),
        file.ino(),
        file.mode().into(),
        file.nlink(),
        file.uid().into(),
        file.gid().into(),
        file.rdev(),
        file.len(),
        file.blksize(),
        file.blocks(),
        nanoseconds(file.modified()),
        changed.try_into().unwrap_or(0),
    ]
}

#[cfg(not(unix))]
pub(super) fn numbers(file: &Metadata) -> [u64; 12] {
    let kind = match file.file_type() {
        kind if kind.is_dir() => 0o04,
        kind if kind.is_symlink() => 0o12,
        _ => 0o10,
    };
    let mode = kind << 12 | if file.permissions().readonly() { 0o555 } else { 0o777 };
    [0, 0, mode, 1, 0, 0, 0, file.len(), 0, 0, nanoseconds(file.modified()), nanoseconds(file.created())]
}

fn nanoseconds(time: io::Result<SystemTime>) -> u64 {
    let elapsed = time.ok().and_then(|time| time.into_std().duration_since(UNIX_EPOCH).ok());
    elapsed.map_or(0, |elapsed| elapsed.as_nanos() as u64)
}

pub(super) fn set_permissions(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[cfg(unix)]
    std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, mode & 0o7777);
    #[cfg(not(unix))]
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

#[cfg(unix)]
pub(super) fn create_symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
pub(super) fn create_symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
