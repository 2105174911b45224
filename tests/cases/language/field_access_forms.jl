mutable struct A; end_::Int; var"a b"::Int; type::Symbol; in::Int; end
a = A(1, 2, :t, 4)
name = :type
a.var"a b" += 1
a.:in = 5
println(a.var"a b", a.type, a.in, getfield(a, name), :(a.$name), (if_ = 1, var"end" = 2).end, (1 => 2).second, (1:3).stop, (1 + 2im).re, (1 // 2).den)
