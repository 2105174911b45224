# Two methods make the library take the system for Windows.

Sys.iswindows() = true
Base.pwd() = raw"C:\work"

let
    println(map(isabspath, ["C:/x", raw"C:\x", raw"\x", raw"\\host\share", "C:x", "x"]))
    for path in [raw"C:\a/b.jl", "C:b", "C:\\", raw"\\host\share\a", raw"\\?\C:\a", raw"a\b"]
        println(join(splitdrive(path), " | "), "   ", join(splitdir(path), " | "), "   ", join(splitpath(path), " | "))
    end
    for parts in [("a", "b"), (raw"C:\a", raw"\b"), (raw"C:\a", "D:b"), (raw"C:\a", "c:b"), (raw"\\host\share", "b")]
        println(joinpath(parts))
    end
    println(normpath("C:/a/./b/../c/"), " ", normpath(raw"C:\.."), " ", normpath("//host/share/a/.."))
    println(abspath("a/b"), " ", abspath("D:a"))
    println(relpath(raw"c:\Work\a\b", raw"C:\work\c"), " ", relpath(raw"D:\a"))
    println(withenv(() -> ENV["MIXED_case"], "Mixed_Case" => "found"))
end
