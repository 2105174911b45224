# `Base.Filesystem` offers Base's paths and files to code that names them by this module.

export joinpath, dirname, basename, splitext, abspath, ispath, isfile, isdir, readdir, mkdir, mkpath, touch, rm, rename
export S_IRUSR, S_IWUSR, S_IXUSR, S_IRWXU, S_IRGRP, S_IWGRP, S_IXGRP, S_IRWXG, S_IROTH, S_IWOTH, S_IXOTH, S_IRWXO

"What stands between the parts of a path."
const path_separator = Base.native_separator()

# The bits of a file's mode: reading, writing, executing and all three, for its user, its group and others.
const S_IRUSR = 0o400
const S_IWUSR = 0o200 % UInt16
const S_IXUSR = 0o100 % UInt16
const S_IRWXU = 0o700
const S_IRGRP = 0o040 % UInt16
const S_IWGRP = 0o020 % UInt16
const S_IXGRP = 0o010 % UInt16
const S_IRWXG = 0o070 % UInt16
const S_IROTH = 0o004 % UInt16
const S_IWOTH = 0o002 % UInt16
const S_IXOTH = 0o001 % UInt16
const S_IRWXO = 0o007 % UInt16
