module Lib
helper(x) = 2x
counter = 0
macro make(name)
    quote
        function $(esc(name))(x::T, scale = 1; offset = 0) where {T<:Real}
            y = helper(x) * scale + offset
            squares = [i^2 for i in 1:2 if i > 0]
            inner(z) = z + y
            (; y, T, last = inner(squares[end]))
        end
    end
end
macro private()
    quote
        hidden(x) = x + 1
        struct Hidden end
        const K = 5
        hidden(K)
    end
end
macro bump()
    :(Lib.counter += 1)
end
macro callback(f)
    :(map(1:2) do x; $(esc(f))(x); end)
end
macro typed(x)
    :(local v::Float64 = $(esc(x)); v)
end
macro in_string(x)
    :(n = 2; "$(n * $(esc(x)))")
end
macro dotted(v)
    :(helper.($(esc(v))) .+ 1)
end
end
helper(x) = error("wrong")
Lib.@make made
x = n = 10
println(made(1, 2; offset = 3), Lib.@private, @isdefined(hidden), Lib.@bump, Lib.@callback(y -> y + x), Lib.@typed(1), Lib.@in_string(n), Lib.@dotted([1]))
