# Methods are compiled sooner where that saves more, or costs less.
# tiers: auto
is_compiled(f) = f() === :jit
calls(f, ::Val{n}) where {n} = (for _ in 1:n; f(); end)

alone() = current_tier()
calls(alone, Val(300))
println("few calls: ", is_compiled(alone))

const LAST = Ref(0)

# No leaf is called often enough to get hot.
for k in 1:16
    @eval $(Symbol(:leaf, k))(::Val{n}) where {n} = (LAST[] = n)
end
@eval branch(n) = ($((:($(Symbol(:leaf, k))(n)) for k in 1:16)...); nothing)
@eval trunk() = ($((:(branch(Val($n))) for n in 1:40)...); current_tier())
calls(trunk, Val(300))
println("many calls below: ", is_compiled(trunk))

@noinline seldom() = current_tier()
@noinline sometimes() = current_tier()
function hot_loop()
    tiers = Symbol[]
    for i in 1:30_000
        i % 100 == 0 && push!(tiers, sometimes())
        i % 10_000 == 0 && push!(tiers, seldom())
    end
    return tiers[end-1:end]
end
println("from machine code: ", hot_loop())
