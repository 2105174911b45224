f(x)::Float64 = x
function g(x)::Union{Nothing,Int}
    x > 0 && return 1.0
    nothing
end
function h()::Nothing
    return
end
println(f(1), g(1), g(0), h())
try f("a") catch e println(typeof(e)) end
