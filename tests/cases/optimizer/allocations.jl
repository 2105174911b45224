# A fused broadcast allocates its result and nothing else, and an idle overlay adds nothing.
# tiers: jit
struct Idle <: Overlay end
overdub(o::Idle, f, args...; kw...) = recurse(o, f, args...; kw...)

fused(xs) = @. 2xs + sin(xs) * xs
expanding(xs) = xs .* xs' .+ 1
in_place!(xs) = @. xs = xs / 2 + abs(xs)

bytes(f, x) = (f(x); @allocated f(x))

xs = ones(100)
for f in (fused, expanding, in_place!)
    result = f === in_place! ? 0 : bytes(copy, f(xs))
    println(f, ": ", bytes(f, xs) - result, " ", bytes(x -> @with(Idle(), f(x)), xs) - result)
end
