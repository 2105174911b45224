module A
export a, @am, T
a() = 1
b() = 2
struct T end
macro am() 3 end
x = 0
setx(v) = (global x = v)
end
module B
export a
a() = 10
end
using .A: b, @am, setx
import .A: x
setx(4)
println(b(), @am, x, A.@am, @A.am)
using .A, .B
try a() catch e println(typeof(e)) end
println(names(A), isdefined(A, :b), nameof(A))
import Base.Iterators: take
import Base: @kwdef, RefValue
using Base: front, tail
using Base.Iterators
using Base.Threads
println(collect(take(1:5, 2)), tail((1, 2)), collect(drop(1:3, 2)), nthreads())
