# What is wrong with TOML is reported with its place. The wording is Fourtrack's own, and a byte-order mark is allowed.
# tiers: auto
using TOML

println(TOML.parse("\ufeffa = 1\r\n"))
for text in ["x = 1\r\né = 2", "a = 1\n[b]\n[b]", "a = '\xff'", "a = " * "[\n"^81, "a."^100 * "b = 1", "a = 23:59:60"]
    failure = TOML.tryparse(text)
    println(failure.line, ":", failure.column, " ", failure.message)
end
showerror(stdout, TOML.tryparse("\"é\" = tru"))
println()
println(TOML.tryparse(" "^(2^24 + 1)).message)

endless = Dict{String,Any}()
endless["a"] = endless
try
    TOML.print(endless)
catch error
    println(error.msg)
end
