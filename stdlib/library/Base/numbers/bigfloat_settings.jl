# The precision and the rounding mode with which `BigFloat`s are computed.

export setprecision, setrounding

const DEFAULT_PRECISION = Ref(256)
# What `setprecision` with a function has set, or 0.
const SCOPED_PRECISION = ScopedValue(0)

precision(x::BigFloat; base::Integer = 2) = digits_in_bits(x.precision, base)
precision(::Type{BigFloat}; base::Integer = 2) = digits_in_bits(working_bits(), base)

function working_bits()::Int
    scoped = SCOPED_PRECISION[]
    return scoped == 0 ? DEFAULT_PRECISION[] : scoped
end

function checked_precision(digits::Integer, base::Integer = 2)
    base > 1 || throw(DomainError(base, "`base` cannot be less than 2."))
    digits > 0 || throw(DomainError(digits, "`precision` cannot be less than 1."))
    return base == 2 ? Int(digits) : ceil(Int, digits * log2(base))
end

"""
    setprecision([f,] [BigFloat,] digits; base = 2)

Sets the precision of the `BigFloat`s that are computed from now on, or only while `f` runs.
"""
function setprecision(::Type{BigFloat}, digits::Integer; base::Integer = 2)
    DEFAULT_PRECISION[] = checked_precision(digits, base)
    return digits
end
function setprecision(f::Function, ::Type{BigFloat}, digits::Integer; base::Integer = 2)
    return call_in_scope(f, SCOPED_PRECISION => checked_precision(digits, base))
end
setprecision(digits::Integer; base::Integer = 2) = setprecision(BigFloat, digits; base)
setprecision(f::Function, digits::Integer; base::Integer = 2) = setprecision(f, BigFloat, digits; base)

const DEFAULT_ROUNDING = Ref{RoundingMode}(RoundNearest)
const SCOPED_ROUNDING = ScopedValue{Union{Nothing,RoundingMode}}(nothing)

function rounding(::Type{BigFloat})
    scoped = SCOPED_ROUNDING[]
    return scoped === nothing ? DEFAULT_ROUNDING[] : scoped
end

"""
    setrounding([f,] BigFloat, mode)

Sets the way in which the `BigFloat`s round that are computed from now on, or only while `f` runs.
"""
setrounding(::Type{BigFloat}, mode::ConversionRounding) = DEFAULT_ROUNDING[] = mode
setrounding(f::Function, ::Type{BigFloat}, mode::ConversionRounding) = call_in_scope(f, SCOPED_ROUNDING => mode)

# For the steps on the way to a result, which alone is rounded in the mode that is set.
function with_nearest_rounding(f::Function, bits::Int)
    return call_in_scope(f, SCOPED_PRECISION => bits, SCOPED_ROUNDING => RoundNearest)::BigFloat
end
