# Copies of the mutable objects that hold floats.
#
# A function is differentiated on copies of its arguments. An array that is passed twice, or is also captured, is then
# a separate variable in each place. What the function does to the copies is done to the originals afterwards.

# `initial` has the parts that `working` had when it was made.
struct Copied
    original::Any
    working::Any
    initial::Any
end

# With a log, only what holds floats is copied. Without one every array is, so that no later change reaches the copy.
const CopyLog = Union{Nothing,Vector{Copied}}

snapshot(x) = contains_itself(x) ? x : copied(x, nothing)

copied(xs::Tuple, log::CopyLog) = map(x -> copied(x, log), xs)

function copied(a::Array{T}, log::CopyLog) where {T}
    log === nothing || reaches_float(a) || return a
    working = copy(a)
    if !isbitstype(T)
        for i in eachindex(a)
            isassigned(a, i) && (working[i] = copied(a[i], log))
        end
    end
    log === nothing || push!(log, Copied(a, working, copy(working)))
    return working
end

function copied(x, log::CopyLog)
    (isbits(x) || x isa Opaque) && return x
    ismutable(x) || return rebuilt(field -> copied(field, log), x)
    reaches_float(x) || return x
    # Keys may be compared by identity.
    is_kept(field) = x isa AbstractDict && hasfield(typeof(x), :keys) && field === getfield(x, :keys) || !reaches_float(field)
    working = rebuilt(field -> is_kept(field) ? field : copied(field, log), x)
    log === nothing || push!(log, Copied(x, working, rebuilt(identity, working)))
    return working
end

# A struct of the same type, with `change` applied to each field that has a value.
function rebuilt(change, x)
    fields = Any[]
    while length(fields) < nfields(x) && isdefined(x, length(fields) + 1)
        push!(fields, change(getfield(x, length(fields) + 1)))
    end
    twin = new_struct(typeof(x), fields...)
    for i in length(fields)+2:nfields(x)
        isdefined(x, i) && setfield!(twin, i, change(getfield(x, i)))
    end
    return twin
end

function on_copies(work, args::Tuple)
    foreach(refuse_range, args)
    isbits(args) && return work(args)
    log = Copied[]
    copies = map(x -> contains_itself(x) ? x : copied(x, log), args)
    try
        return work(copies)
    finally
        write_back!(log)
    end
end

# The elements of a range are no separate variables.
function refuse_range(x)
    x isa AbstractRange{<:AbstractFloat} || return
    throw(ArgumentError("`gradient` takes floats in an `Array`, not in a $(typeof(x)): pass `collect` of it"))
end

function write_back!(log::Vector{Copied})
    for entry in log
        is_unchanged(entry.working, entry.initial) && continue
        entry.original isa Array{<:IEEEFloat} && !is_unchanged(entry.original, entry.initial) && changed_by_alias(entry)
        take_parts!(entry.original, entry.working, log)
    end
    for entry in log
        entry.original isa Array{<:IEEEFloat} && !is_unchanged(entry.original, entry.working) && changed_by_alias(entry)
    end
end

function changed_by_alias(entry::Copied)
    throw(ArgumentError("cannot differentiate a function that changes its argument, a $(typeof(entry.original)), " *
                        "while that array has another name too: pass a copy"))
end

function is_unchanged(a::Array{T}, b::Array{T}) where {T<:IEEEFloat}
    length(a) == length(b) || return false
    # Without an early exit, the loop runs on SIMD lanes.
    Bits = T === Float32 ? UInt32 : UInt64
    difference = zero(Bits)
    for i in eachindex(a)
        difference |= xor(reinterpret(Bits, a[i]), reinterpret(Bits, b[i]))
    end
    return iszero(difference)
end

function is_unchanged(a, b)
    part_count(a) == part_count(b) || return false
    return all(i -> has_part(a, i) ? has_part(b, i) && part(a, i) === part(b, i) : !has_part(b, i), 1:part_count(a))
end

function take_parts!(original, working, log::Vector{Copied})
    original isa Vector && length(original) != length(working) && resize!(original, length(working))
    for i in 1:part_count(working)
        has_part(working, i) || continue
        x = with_originals(part(working, i), log)
        has_part(original, i) && part(original, i) === x && continue
        original isa Array ? (original[i] = x) : setfield!(original, i, x)
    end
end

function with_originals(x, log::Vector{Copied})
    (isbits(x) || x isa Opaque) && return x
    x isa Tuple && return map(item -> with_originals(item, log), x)
    ismutable(x) || return rebuilt(field -> with_originals(field, log), x)
    at = findfirst(entry -> entry.working === x, log)
    return at === nothing ? x : log[at].original
end
