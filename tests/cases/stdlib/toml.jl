# TOML is read into dictionaries, and written from them.
# tiers: auto
using TOML, Dates

for value in ["[]", "[1, 2]", "[1, 2.0]", "['x']", "[[1], [2]]", "[{x = 1}]", "[true]", "[1979-05-27]", "0xff", "0b11",
              "0xffffffffffffffffff", "-17", "+1_000", "9"^20, "9"^40, "-inf", "nan", "1.5e-3",
              "1979-05-27T07:32:00Z", "1979-05-27 07:32:00.123456", "07:32:00.5", "\"\\u00e9\\t\"", "'a\\b'"]
    parsed = TOML.parse("a = $value\r\n")["a"]
    println(typeof(parsed), " ", repr(parsed))
end

for text in ["x = 1\nb = tru", "a = 1\n\na = 2", "a = 1e400", "a = 2021-02-30", "\na = 1979-05-27T07:32:00+01:00"]
    failure = TOML.tryparse(text)
    println(failure isa TOML.ParserError, " ", failure.line, " ", failure.filepath)
end

table = Dict(
    "a b" => "x\"\\\u1\x7f é\t", "" => true, "e" => Dict(), "u" => 0x0f, "f" => [1.0, 1e20, -Inf], "none" => [],
    "t" => Dict("u" => Dict("v" => 1), "w" => [1, 2]), "only" => Dict("sub" => Dict("k" => 1)),
    "list" => [Dict("x" => 1, "s" => Dict("y" => 2)), Dict("x" => 2)], "mix" => [1, Dict("b" => [Dict("c" => 2)])],
    "d" => [Date(2020, 1, 2), DateTime(2020, 1, 2, 3, 4, 5), Time(1, 2, 3, 4)], "lines" => "a\nb",
)
TOML.print(table; sorted = true)
println(TOML.parse(IOBuffer(sprint(TOML.print, table))) == table)

TOML.print(string, Dict(:a => :s, :bb => [:t]); sorted = true, by = key -> -length(String(key)))
point = Dict("p" => 1)
TOML.print(Dict("a" => point); inline_tables = IdSet{Dict{String}}([point]))
try
    TOML.print(Dict("a" => nothing))
catch error
    println(error.msg)
end
