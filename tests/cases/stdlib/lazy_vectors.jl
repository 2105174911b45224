# `eachsplit`, `walkdir` and `graphemes` can be used as vectors. A loop splits only as far as it goes, and may prune a walk.
using Unicode

parts() = eachsplit("b a c")
println(parts(), " ", length(parts()), " ", parts()[2], parts()[end], " ", parts() == ["b", "a", "c"])
println(sort(parts()), reverse(parts()), uppercase.(parts()), map(length, parts()), [p for p in parts()])
words(v::Vector{SubString{String}}) = join(v, '+')
kept = parts()
push!(kept, "d")
kept[1] = "z"
println(popfirst!(kept), " ", words(kept), " ", collect(kept), " ", sort!(kept; rev = true))
display(parts())
println(graphemes("e\u301x")[end], join(reverse!(graphemes("ab"))))

asked = Ref(0)
counted() = eachsplit("a,b,c,d,e", c -> (asked[] += 1; c == ','))
println(first(counted()), first(counted(), 2), isempty(counted()), collect(Iterators.take(counted(), 1)), " ", asked[])

mktempdir() do top
    foreach(path -> mkpath(joinpath(top, path)), ["a/deep", "b/deep", "c"])
    touch(joinpath(top, "a", "file"))
    symlink("a", joinpath(top, "link"))
    paths(walk) = [relpath(path, top) for (path, _, _) in walk]
    println(paths(walkdir(top)), paths(walkdir(top; topdown = false)), paths(walkdir(top; follow_symlinks = true)))
    println(first(walkdir(top))[2:3], " ", length(walkdir(top)), " ", walkdir(top)[2][2:3])

    for (path, folders, _) in walkdir(top)
        filter!(!=("a"), folders)
        print(relpath(path, top), " ")
    end
    println()

    before = walkdir(top)
    rm(joinpath(top, "c"))
    println(setdiff(paths(before), paths(walkdir(top))))

    absent = joinpath(top, "absent")
    println(isempty(walkdir(absent; onerror = problem -> print(typeof(problem), " "))))
    println(try walkdir(absent) catch problem; typeof(problem) end)
end
