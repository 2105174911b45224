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

# One small method covers these, whatever the value is. A second method ends that.
second_of(box) = (box.value, 2)[2]
keep!(values, box) = push!(values, box.value)
label(x) = 1
labelled(box) = label(box.value)

println(@code_typed optimize = true second_of(Unknown(1)))
println(@code_typed optimize = true keep!([], Unknown(1)))
println(labelled(Unknown(1)), " ", labelled(Unknown("a")))
label(::String) = 2
println(labelled(Unknown(1)), " ", labelled(Unknown("a")))

# A static parameter that an abstract argument decides is left to the call.
type_of(x::T) where {T} = T
both(::Vector{T}, x::T) where {T} = T
both(_, _) = nothing
println((box -> (type_of(box.value), both(Real[], box.value)))(Unknown(1.5)))
