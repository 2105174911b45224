# Reads settings from text, with symbols, defaults and conversions.
text = """
; settings
[server]
host = "example.org"   # the name
port = 8_080
ratio=0.75
debug = TRUE

[paths]
root = /srv/www/../data/
tags = a, b ,c
"""
function typed(s)
    s = strip(s)
    startswith(s, '"') && endswith(s, '"') && return String(chop(s, head=1))
    lowercase(s) in ("true", "false") && return parse(Bool, lowercase(s))
    for T in (Int, Float64)
        (n = tryparse(T, replace(s, "_" => ""))) !== nothing && return n
    end
    contains(s, ',') ? Symbol.(strip.(split(s, ','))) : s
end

function readconfig(io::IO)
    sections = Pair{Symbol,Vector{Pair{Symbol,Any}}}[]
    while !eof(io)
        line = readline(io) |> l -> replace(l, r"\s*[#;].*" => "")
        all(isspace, line) && continue
        if (m = match(r"^\[(\w+)]$", line)) ≢ nothing
            push!(sections, Symbol(m[1]) => [])
        else
            key, value = split(line, '='; limit=2)
            push!(last(sections).second, Symbol(rstrip(key)) => typed(value))
        end
    end
    (; (name => (; entries...) for (name, entries) in sections)...)
end
config = readconfig(IOBuffer(text))
println(config)
println(typeof(config.paths))
println(normpath(config.paths.root), " ", splitpath(config.paths.root), " ", joinpath(config.paths.root, "x.tar.gz") |> splitext)
withenv("APP_PORT" => "9000") do
    println(parse(Int, get(ENV, "APP_PORT", string(config.server.port))), " ", get(ENV, "APP_MISSING", "none"))
end
dump(config.server)
humanize(n) = (k = min(4, floor(Int, log(1024, max(n, 1)))); string(round(n / 1024^k, digits=1), ' ', ["B", "KiB", "MiB", "GiB", "TiB"][k+1]))
println(humanize.([0, 1536, 10^9]))
