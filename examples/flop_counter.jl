# Counts float operations, in the program's code and in the library's arithmetic on elements.

mutable struct Flops <: Overlay
    count::Int
end

const Arithmetic = Union{typeof(+),typeof(-),typeof(*),typeof(/)}

prehook(o::Flops, ::Arithmetic, ::Float64, ::Float64) = (o.count += 1)

function flops(f, args...)
    o = Flops(0)
    @with o f(args...)
    return o.count
end

mean_square(xs) = sum(xs .* xs) / Float64(length(xs))

println("mean square of 100: ", flops(mean_square, rand(100)))
println("polynomial of degree 3: ", flops(evalpoly, 2.0, [1.0, 2.0, 3.0, 4.0]))

#= prints
mean square of 100: 200
polynomial of degree 3: 6
=#
