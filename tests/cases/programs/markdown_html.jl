# Converts a little Markdown to HTML, and searches files like grep.
function inline(s)
    for (pattern, template) in (r"__(.+?)__" => s"<strong>\1</strong>", r"(?<!\w)_(.+?)_(?!\w)" => s"<em>\1</em>", r"\[([^]]*)]\((\S+)\)" => s"""<a href="\2">\1</a>""")
        s = replace(s, pattern => template)
    end
    s
end
function block(line)
    m = match(r"^(#{1,6}) (.*)", line)
    m !== nothing && return "<h$(length(m[1]))>$(m[2])</h$(length(m[1]))>"
    startswith(line, "* ") ? "<li>$(inline(line[3:end]))</li>" : "<p>$(inline(line))</p>"
end
markdown(text) = replace(join(map(block, split(text, '\n'))), r"(<li>.*</li>)" => s"<ul>\1</ul>")
println(markdown("## Title\n* __bold__ snake_case_name\n* _it_ [link](http://a.b)\n####### no"))
println(replace("a < b && \"c\"", '<' => "&lt;", '&' => "&amp;", '"' => "&quot;"))

function grep(pattern, flags, files)
    regex = Regex("-x" in flags ? "^\\Q$pattern\\E\$" : pattern, "-i" ∈ flags ? "i" : "")
    out = IOBuffer()
    for file in files, (n, line) in enumerate(eachline(file))
        occursin(regex, line) == ("-v" in flags) && continue
        println(out, length(files) > 1 ? "$(basename(file)):" : "", "-n" in flags ? "$n:" : "", line)
    end
    chomp(String(take!(out)))
end
let folder = mktempdir()
    poem = joinpath(folder, "a.txt")
    write(poem, "Of Man's first (disobedience)\nand the fruit\n")
    open(io -> println(io, "The FRUIT"), joinpath(folder, "b.txt"); write=true)
    println(grep("fruit", ["-i", "-n"], readdir(folder; join=true)))
    println(grep("Of Man's first (disobedience)", ["-x", "-v"], [poem]))
    foreach(rm, readdir(folder; join=true))
    println(isempty(readdir(folder)), " ", isfile(poem))
    rm(folder)
end
