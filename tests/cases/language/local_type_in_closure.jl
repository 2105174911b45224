function f()
    n::Int = 0
    add(x) = (n += x)
    add(2.0)
    try add(0.5) catch e println(typeof(e)) end
    n
end
println(f())
