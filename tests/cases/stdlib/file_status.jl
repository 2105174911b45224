# Links, permissions and the status of files.
# tiers: auto
mktempdir() do folder
    file, link, other = joinpath.(folder, ("file", "link", "other"))
    write(file, "abc")
    symlink("file", link)
    hardlink(file, other)
    println(readlink(link), " ", islink(lstat(link)), " ", isfile(stat(link)), " ", stat(file).nlink, " ", filesize(link))
    chmod(file, 0o754)
    println(uperm(file), gperm(file), operm(file), " ", isexecutable(file), " ", string(filemode(other); base = 8))
    println(ispath(stat(folder, "none")), " ", isdir(folder), " ", isfifo(file), " ", ctime(file) > 0)
    println(try readlink(file) catch problem; problem isa Base.IOError end)
end
