# Hashes of scalars. Values that are `isequal` hash alike, whatever their types.

export hash

"""
`hash(x, h = UInt(0))` mixes `x` into the hash `h`. A type with its own `==` needs a method of two arguments.

Example:

    hash(1) == hash(1.0)  # => true
"""
hash(x) = hash(x, 0x0000000000000000)
hash(x, h::UInt) = mix_hash(objectid(x), h)

# Folding the halves of a wide product lets every bit of the input reach the low bits, which tables use.
function mix_hash(bits::UInt64, h::UInt64)
    input = add_int(xor_int(bits, 0x243f6a8885a308d3), mul_int(h, 0xd6e8feb86659fd93))
    return xor_int(mul_int(input, 0x9e3779b97f4a7c15), mulhi_int(input, 0x9e3779b97f4a7c15))
end

@primitive begin
    hash(n::Union{Bool,Int8,Int16,Int32,Int64,UInt8,UInt16,UInt32}, h::UInt) = mix_hash(wrap_int(UInt64, n), h)

    hash(n::Union{UInt64,Int128,UInt128}, h::UInt) = hash_wide_integer(n, h)

    function hash(x::Float64, h::UInt)
        whole = float_to_int(Int64, x)
        int_to_float(Float64, whole) === x && return hash(whole, h)
        return mix_hash(float_bits(isnan(x) ? NaN : x), not_int(h))
    end

    hash(x::Float32, h::UInt) = hash(Float64(x), h)
    hash(c::Char, h::UInt) = mix_hash(or_int(wrap_int(UInt64, c), 0x6368617200000000), h)
    hash(s::Utf8, h::UInt) = mix_hash(text_hash(whole(s), byte_offset(s), ncodeunits(s), h), h)
end

function hash_wide_integer(n::Integer, h::UInt)
    typemin(Int64) <= n <= typemax(Int64) && return mix_hash(n % UInt64, h)
    Float64(n) == n && return hash(Float64(n), h)
    return mix_hash(n % UInt64, mix_hash((n >> 64) % UInt64, h))
end

hash(s::AbstractString, h::UInt) = hash(String(s), h)
