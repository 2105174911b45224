# A call on a small union is split. One on an unknown type stays dynamic.
# tiers: jit
struct Either
    value::Union{Int,Float64}
end

struct Unknown
    value::Any
end

doubled(box) = box.value + box.value
negated(box) = -box.value
or_zero(x::Ref) = (v = x[]; v === nothing ? 0 : v + 1)

println(@code_typed optimize = true negated(Either(1)))
println(@code_typed optimize = true negated(Unknown(1)))
println(@code_typed optimize = true or_zero(Ref{Union{Int,Nothing}}(1)))
println(doubled(Either(1)), " ", doubled(Either(1.5)))
