# `macroexpand` gives the shapes that macros expect, and what it gives still runs.
# tiers: auto
shown(code) = println(replace(string(Base.remove_linenums!(code)), r"#\d+#" => "#"))
macro record()
    return :(struct Record{T}
        size::T
        Record(size) = new{Int}(size)
    end)
end
macro scaled()
    return :(let
        scale(x, by = 2; offset = 1) = (result = x * by + offset, rest = (; x))
        scale(3; offset = 2)
    end)
end
macro counted()
    return :(global count_of_calls = 1)
end
for code in (@macroexpand(@record), @macroexpand(@scaled), @macroexpand(@counted), @macroexpand(@inline f(x) = 1))
    shown(code)
end
println(eval(@macroexpand @scaled))

definition = @macroexpand @generated size_of(x) = sizeof(x)
eval(definition)
println(definition.head, " ", size_of(1), " ", size_of(0x1))
Meta.show_sexpr(:(a.b))
println()

# A program's way to show a type holds within other types too.
struct Meter end
Base.show(io::IO, ::Type{Meter}) = print(io, "m")
println(Dict{Meter,Vector{Meter}}, " ", Vector{Meter}[])
