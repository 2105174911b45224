# Numbers that are evenly spaced on a logarithmic scale.

export logrange

"The vector that `logrange` gives. Its values are computed and not stored."
struct LogRange{T<:Real,X} <: AbstractArray{T,1}
    start::T
    stop::T
    len::Int
    # The binary logarithms of the ends, to more than the precision of `T`.
    logarithms::Tuple{X,X}
end

"`logrange(start, stop, length)` is a vector of positive numbers, each a fixed multiple of the one before."
logrange(start::Real, stop::Real, len::Integer) = LogRange(start, stop, len)
logrange(start::Real, stop::Real; length::Integer) = LogRange(start, stop, length)

LogRange(start::Real, stop::Real, len::Integer) =
    LogRange{float(promote_type(typeof(start), typeof(stop)))}(start, stop, len)

function LogRange{T}(start::Real, stop::Real, len::Integer) where {T<:Real}
    T <: AbstractFloat || throw(ArgumentError("a logarithmic range holds floats, not $T"))
    from, to = T(start), T(stop)
    0 < from < Inf && 0 < to < Inf || throw(DomainError((from, to), "a logarithmic range needs positive, finite ends"))
    check_ends(from, to, len)
    logarithms = (precise_log2(from), precise_log2(to))
    return LogRange{T,eltype(logarithms)}(from, to, checked_count(len), logarithms)
end

precise_log2(x::AbstractFloat) = log2(is_machine_float(typeof(x)) ? Float64(x) : x)
precise_log2(x::Float64) = exact_sum(Float64(exponent(x)), log2(significand(x)))

size(r::LogRange) = (r.len,)
IndexStyle(::Type{<:LogRange}) = IndexLinear()
first(r::LogRange) = r.start
last(r::LogRange) = r.stop
show(io::IO, r::LogRange) = show_by_ends(io, "LogRange", r)

function getindex(r::LogRange{T}, i::Int) where {T}
    checkbounds(r, i)
    return i == 1 ? r.start : i == r.len ? r.stop : T(power_between(r, i - 1, r.len - 1))
end

# One step of Newton's method mends the rounding, so that powers which floats hold exactly come out so.
function power_between(r::LogRange{T}, done::Int, steps::Int) where {T}
    is_machine_float(T) || return exp2((r.logarithms[1] * (steps - done) + r.logarithms[2] * done) / steps)
    ratio, shared = Float64(r.stop) / r.start, gcd(done, steps)
    p, q = div(done, shared), div(steps, shared)
    wanted, root = ratio^p, ratio^(p / q)
    if q < 1 << 20 && floatmin() < wanted < floatmax() / 2
        return r.start * (root - root * ((root^q - wanted) / wanted / q))
    end
    logarithm = (extended(r.logarithms[1]) * (q - p) + extended(r.logarithms[2]) * p) / q
    estimate = exp2(logarithm.hi)
    return estimate + estimate * (logarithm.lo * log(2.0))
end
