# An overlay that works on the source sees each line of the program with the variables in scope, and none of the library.
# tiers: auto jit
struct Lines <: SourceOverlay end

function show_line(::Lines, mark, values)
    println(mark.line, ": ", join(("$name=$x" for (name, x) in marked_values(mark, values) if !(x isa Function)), ' '))
end

function transform(::Lines, ir)
    @assert !islibrary(parentmodule(ir))
    for mark in marks(ir)
        mark.starts_line && insertafter!(ir, mark.variable, hookcall(show_line, mark, mark.variable))
    end
    return ir
end

function scopes(x::T, (a, b); k = 2) where {T}
    y = x; z = y
    let x = 10
        y += x
    end
    for i in 1:2
        i == 1 && continue
    end
    count = 0
    bump() = count += 1
    foreach(_ -> bump(), 1:1)
    while count < 2
        count += 1
    end
    try
        error("no")
    catch
        return y
    finally
        z = 0
    end
end

println(@with Lines() scopes(1, (3, 4)))

ir = only(code_lowered(scopes))
println(sourcelines(ir), " ", istoplevel(ir), " ", isempty(marks(ir)), " ", sourcetext(ir) == read(@__FILE__, String))

const TEXT = """
using Test
struct Point
    x::Int
    Point() = new(1)
end
"Docs."
function f(x)
    if x > 0
        1
    elseif x < 0
        quote
            never
        end
    end
end
@enum Colour begin
    red
end
f(1)
"""
println(statement_lines(TEXT), statement_lines(TEXT; top_level = false), statement_lines("f("))
