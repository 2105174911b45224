# `@which` takes the syntax that stands for a call, as well as a call.
using InteractiveUtils

mutable struct Box
    item::Int
end
macro same(code)
    return code
end
Base.getindex(box::Box, i::Int) = box.item
Base.setindex!(box::Box, x::Float64, i::Int) = box
Base.lastindex(::Box) = 1
each(f, box::Box; step = 1) = f(box)

box = Box(1)
println((@which box[end]).line, " ", (@which box[1] = 2.5).line, " ", (@which @same 1 + 1).line)
println((@which each(box) do x
    x
end).line)
for method in ((@which box.item = 2), (@which [1, 2]), (@which [1 2]), (@which [1; 2]), (@which [1]'), (@which "a$box"))
    println(method.name)
end
println(box.item)
