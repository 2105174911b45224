# An overlay changes how code runs,
# without touching that code.

struct Doubling <: Overlay end
overdub(::Doubling, ::typeof(abs), x) = 2x

grow(x) = abs(x) + 1

println("as written: ", grow(-3))

@with Doubling()
    println("overlaid:   ", grow(-3))
end

#= prints
as written: 4
overlaid:   -5
=#
