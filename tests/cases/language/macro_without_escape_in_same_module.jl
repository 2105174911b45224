macro twice(ex)
    :($ex; $ex)
end
macro until(condition, body)
    quote
        while !$condition
            $body
        end
    end
end
macro define(name)
    :($name(x) = x + 1)
end
macro set_global()
    :(global assigned = 7)
end
macro show_sum(a, b)
    :(println($(string(a)), " + ", $(string(b)), " = ", $a + $b))
end
v = Int[]
@twice push!(v, 1)
@until length(v) > 3 push!(v, 2)
@define plus_one
@set_global
@show_sum v[1] assigned
println(v, plus_one(1))
f(z) = @twice z
try f(1) catch e; println(typeof(e)) end
