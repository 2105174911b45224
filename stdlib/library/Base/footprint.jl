# The memory that a value takes, with all that it holds.

"`Base.summarysize(x)` is the number of bytes in `x` and in what it reaches, each object counted once."
@primitive function summarysize(x; exclude::Type = Union{Type,Module})
    total, seen, waiting = 0, IdSet{Any}(), Any[x]
    while !isempty(waiting)
        object = pop!(waiting)
        (object isa Union{Symbol,Type,Module} || object isa exclude) && continue
        (ismutable(object) || object isa String) && in!(object, seen) && continue
        total += own_bytes(object)
        add_parts!(waiting, object)
    end
    return total
end

own_bytes(x) = sizeof(typeof(x))
own_bytes(s::String) = sizeof(Int) + ncodeunits(s)
own_bytes(a::Array) = sizeof(Int) * (4 + ndims(a)) + sizeof(a)

add_parts!(::Vector{Any}, ::String) = nothing

function add_parts!(waiting::Vector{Any}, a::Array{T}) where {T}
    isbitstype(T) && return
    for i in eachindex(a)
        isassigned(a, i) && add_part!(waiting, T, a[i])
    end
end

function add_parts!(waiting::Vector{Any}, x)
    for i in 1:nfields(x)
        isdefined(x, i) && add_part!(waiting, fieldtype(typeof(x), i), getfield(x, i))
    end
end

# What lies inline has been counted with its holder.
add_part!(waiting::Vector{Any}, Declared::Type, part) =
    lies_inline(Declared) ? add_parts!(waiting, part) : push!(waiting, part)
