# `Base.Filesystem` offers Base's paths and files to code that names them by this module.

export joinpath, dirname, basename, splitext, abspath, ispath, isfile, isdir, readdir, mkdir, mkpath, touch, rm

"What stands between the parts of a path."
const path_separator = Base.native_separator()
