mutable struct Link
    value::Int
    next::Link
    Link(v) = (l = new(v); l.next = l; l)
    Link() = new()
end
l = Link(1)
println(l.next.next.value, isdefined(Link(), :next))
try Link().next catch e println(e) end
println(l)
