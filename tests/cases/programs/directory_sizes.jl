# Rebuilds a tree of folders from a terminal session, and prints it.
session = raw"""
$ cd /
$ ls
dir a
14848514 b.txt
$ cd a
$ ls
29116 f
dir e
$ cd e
$ ls
584 i
$ cd ..
$ cd ..
$ cd d
$ ls
4060174 j
"""
sizes = Dict{String,Int}()
path = "/"
for line in split(session, '\n'; keepempty=false)
    global path
    words = split(line)
    if words[1:2] == ["\$", "cd"]
        path = normpath(joinpath(path, words[3]))
    elseif all(isnumeric, words[1])
        parts = splitpath(path)
        for folder in accumulate(joinpath, parts)
            sizes[folder] = get(sizes, folder, 0) + parse(Int, first(words))
        end
    end
end
for folder in sort(collect(keys(sizes)))
    depth = count('/', rstrip(folder, '/'))
    println("  "^depth, "- ", folder == "/" ? folder : basename(folder), " (", sizes[folder], ", ", Base.format_bytes(sizes[folder]), ")")
end
println(sum(filter(≤(100_000), collect(values(sizes)))), " ", findmin(sizes))

x, screen = 1, Char[]
for (cycle, dx) in enumerate(Iterators.flatmap(l -> l == "noop" ? (0,) : (0, parse(Int, l[6:end])), repeat(["addx 3", "noop", "addx -1"], 4)))
    push!(screen, abs((cycle - 1) % 10 - x) <= 1 ? '#' : '.')
    global x += dx
end
print(join(String.(eachcol(reshape(screen, 10, :))), "\n"), "\n")
