# Summarizes a log with named groups, versions and redirected output.
const LINE = r"""
    ^(?<ip>\d{1,3}(?:\.\d{1,3}){3}) \s+     # the client
    \[(?<time>[^\]]+)\] \s+
    "(?<verb>GET|POST) \s (?<path>/\S*)" \s+
    (?<status>\d{3}) (?: \s+ (?<size>\d+) )?$
    """x
log = """
10.0.0.1 [10/Oct/2023:13:55:36] "GET /index.html" 200 2326
10.0.0.2 [10/Oct/2023:13:56:01] "POST /api/v1.10.2/items?id=7&sort=asc" 404
garbage
10.0.0.1 [10/Oct/2023:14:01:12] "GET /api/v1.9.0/items" 200 512
"""
matches = match.(LINE, split(chomp(log), '\n'))
println(findall(isnothing, matches))
hits = filter(!isnothing, matches)
sizes = [isnothing(m[:size]) ? missing : parse(Int, m["size"]) for m in hits]
println(sizes, " ", sum(skipmissing(sizes)), " ", coalesce.(sizes, 0))
println(hits[1])
versions = [VersionNumber(m[1]) for m in eachmatch(r"/v([\d.]+)/", log)]
println(sort(versions), " ", maximum(versions).minor |> Int)
query = match(r"\?(.*)", hits[2][:path])[1]
println(sort!([k => v for (k, v) in split.(split(query, '&'), '=')]))
println(replace(log, r"^(\d+\.\d+)\.\d+\.\d+.*?(?<h>\d\d):(\d\d):\d\d\].*$"m => s"\1.x.x at \g<h>h\3"))

function captured(f)
    path, io = mktemp()
    redirect_stdout(f, io)
    close(io)
    text = read(path, String)
    rm(path)
    text
end
println(repr(captured(() -> (println("inside"); @show 1 + 1))))
original = stdout
redirect_stdout(devnull)
println("hidden")
redirect_stdout(original)
println("visible")
