# A pattern may call a group that it has defined earlier.
number = r"(?(DEFINE)(?<byte>\d{1,3}))^(?&byte)(\.(?&byte)){3}$"
println(occursin(number, "10.0.0.255"), occursin(number, "10.0.0"))
println(match(r"(a|b)(?1)+", "xabbac").captures)
println(match(r"(?<w>\w+)-(?P>w)", "well-known").match)
