f(x::Int, y) = 1
f(x, y::Int) = 2
g(x; a = 1) = 1
for call in (() -> f(1, 1), () -> g(1; b = 2), () -> [1](2), () -> f("a"))
    try call() catch e; println(rstrip(first(split(sprint(showerror, e), '\n')), '.')) end
end
