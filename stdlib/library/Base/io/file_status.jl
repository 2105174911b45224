# What the system knows about a file: its kind, size, times and permissions.

export stat, lstat, ispath, isfile, isdir, islink, isfifo, issocket, ischardev, isblockdev, ismount, isexecutable
export filesize, filemode, mtime, ctime, uperm, gperm, operm, issetuid, issetgid, issticky

"What `stat` gives. For a path at which nothing exists, all its numbers are zero."
struct StatStruct
    desc::String
    device::UInt
    inode::UInt
    mode::UInt
    nlink::Int
    uid::UInt
    gid::UInt
    rdev::UInt
    size::Int
    blksize::Int
    blocks::Int
    mtime::Float64
    ctime::Float64
end

function file_status(path::String, follows_links::Bool)
    numbers = path_status(path, follows_links)::Array{UInt,1}
    return StatStruct(path, numbers[1:10]..., numbers[11] / 1e9, numbers[12] / 1e9)
end

"`stat(path)` has the `size`, the `mode`, the `mtime` and the other facts about a file."
stat(path::AbstractString, parts::AbstractString...) = file_status(joinpath(path, parts...), true)
stat(io::IOStream) = (flush(io); stat(io.path))
stat(status::StatStruct) = status

"`lstat(path)` is like `stat`, but describes a symbolic link itself."
lstat(path::AbstractString, parts::AbstractString...) = file_status(joinpath(path, parts...), false)
lstat(status::StatStruct) = status

function show(io::IO, status::StatStruct)
    print(io, "StatStruct(", repr(status.desc))
    ispath(status) || return print(io, " ENOENT: no such file or directory)")
    print(io, " size: ", status.size, " bytes mode: 0o", string(status.mode; base = 8, pad = 6))
    print(io, " mtime: ", status.mtime, ')')
end

const FileOrStatus = Union{AbstractString,IOStream,StatStruct}

"`filesize(path)` is the number of bytes in a file."
filesize(file::FileOrStatus...) = stat(file...).size

"`filemode(path)` has the kind of a file and its permissions, in the bits that Unix has for them."
filemode(file::FileOrStatus...) = stat(file...).mode

"`mtime(path)` is when a file was last changed, in seconds since 1970."
mtime(file::FileOrStatus...) = stat(file...).mtime

"`ctime(path)` is when a file or its status was last changed, in seconds since 1970."
ctime(file::FileOrStatus...) = stat(file...).ctime

file_kind(file::FileOrStatus...) = filemode(file...) >> 12

"`ispath(path)` says whether anything exists at a path."
ispath(file::FileOrStatus...) = file_kind(file...) != 0

"""
`isfile(path)` says whether a path leads to a regular file.

Example:

    isfile(tempname())  # => false
"""
isfile(file::FileOrStatus...) = file_kind(file...) == 0o10

"`isdir(path)` says whether a path leads to a folder."
isdir(file::FileOrStatus...) = file_kind(file...) == 0o04

"`islink(path)` says whether a path names a symbolic link."
islink(parts::AbstractString...) = path_is_link(joinpath(parts...))
islink(status::StatStruct) = file_kind(status) == 0o12

"`isfifo(path)` says whether a path leads to a named pipe."
isfifo(file::FileOrStatus...) = file_kind(file...) == 0o01

"`issocket(path)` says whether a path leads to a socket."
issocket(file::FileOrStatus...) = file_kind(file...) == 0o14

"`ischardev(path)` says whether a path leads to a device of characters."
ischardev(file::FileOrStatus...) = file_kind(file...) == 0o02

"`isblockdev(path)` says whether a path leads to a device of blocks."
isblockdev(file::FileOrStatus...) = file_kind(file...) == 0o06

"`ismount(path)` says whether a folder is the top of a file system."
function ismount(parts::AbstractString...)
    is_real_folder(joinpath(parts...)) || return false
    own, above = stat(parts...), stat(parts..., "..")
    return own.device != above.device || own.inode == above.inode
end

"`uperm(path)` has the bits that let a file's owner read (4), write (2) and run (1) it."
uperm(file::FileOrStatus...) = UInt8(filemode(file...) >> 6 & 0o7)

"`gperm(path)` is like `uperm`, for the file's group."
gperm(file::FileOrStatus...) = UInt8(filemode(file...) >> 3 & 0o7)

"`operm(path)` is like `uperm`, for all others."
operm(file::FileOrStatus...) = UInt8(filemode(file...) & 0o7)

"`issetuid(path)` says whether a program runs as its owner."
issetuid(file::FileOrStatus...) = filemode(file...) & 0o4000 != 0

"`issetgid(path)` says whether a program runs as its group."
issetgid(file::FileOrStatus...) = filemode(file...) & 0o2000 != 0

"`issticky(path)` says whether only their owners may remove the files in a folder."
issticky(file::FileOrStatus...) = filemode(file...) & 0o1000 != 0

"`isexecutable(path)` says whether the permissions of a file let anyone run it."
isexecutable(path::AbstractString) = filemode(path) & 0o111 != 0

isreadable(path::AbstractString) = isdir(path) || can_open(path, "r")
iswritable(path::AbstractString) = isdir(path) ? filemode(path) & 0o222 != 0 : can_open(path, "r+")

function can_open(path::AbstractString, mode::String)
    try
        return open(Returns(true), path, mode)
    catch exception
        return exception isa SystemError ? false : rethrow()
    end
end
