function f() end
g() = begin end
h(::Any) = let; end
macro nothing_() end
struct Empty end
module Nothing_ end
println(f(), g(), h(1), @nothing_, (;), (), [], Int[], [;], try catch end, if true end, Empty())
