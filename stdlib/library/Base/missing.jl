# `missing` stands for a value that exists but is not known, so whatever depends on it is `missing` too.

export Missing, missing, ismissing, coalesce, @coalesce, skipmissing, nonmissingtype, MissingException

"The type of `missing`."
struct Missing end

"A value that is not known. Arithmetic and comparisons with it give `missing`."
const missing = Missing()

"An operation can't give `missing`, and has no other answer."
struct MissingException <: Exception
    msg::AbstractString
end

show(io::IO, ::Missing) = print(io, "missing")

"`ismissing(x)` is `x === missing`."
@primitive ismissing(x) = x === missing

"`nonmissingtype(T)` is the type `T` without `Missing`."
nonmissingtype(::Type{T}) where {T} = without_member(T, Missing)

"""
`coalesce(xs...)` is the first argument that is not `missing`, if there is one.

Example:

    coalesce(missing, 0)  # => 0
"""
coalesce() = missing
coalesce(x, others...) = ismissing(x) ? coalesce(others...) : x

"`@coalesce xs...` is like `coalesce`, but evaluates no argument after the one that it gives."
macro coalesce(candidates...)
    code = :missing
    for candidate in reverse(candidates)
        code = :(let value = $(esc(candidate))
            ismissing(value) ? $code : value
        end)
    end
    return code
end

isequal(::Missing, ::Missing) = true
isequal(::Missing, _) = false
isequal(_, ::Missing) = false
isless(::Missing, ::Missing) = false
isless(::Missing, _) = false
isless(_, ::Missing) = true

==(::Missing, ::Missing) = missing
==(::Missing, _) = missing
==(_, ::Missing) = missing

<(::Missing, ::Missing) = missing
<(::Missing, _) = missing
<(_, ::Missing) = missing

min(::Missing, ::Missing) = missing
min(::Missing, _) = missing
min(_, ::Missing) = missing

max(::Missing, ::Missing) = missing
max(::Missing, _) = missing
max(_, ::Missing) = missing

+(::Missing, ::Union{Missing,Number}) = missing
+(::Number, ::Missing) = missing
-(::Missing, ::Union{Missing,Number}) = missing
-(::Number, ::Missing) = missing
*(::Missing, ::Union{Missing,Number}) = missing
*(::Number, ::Missing) = missing
/(::Missing, ::Union{Missing,Number}) = missing
/(::Number, ::Missing) = missing
^(::Missing, ::Union{Missing,Number}) = missing
^(::Number, ::Missing) = missing
div(::Missing, ::Union{Missing,Number}) = missing
div(::Number, ::Missing) = missing
rem(::Missing, ::Union{Missing,Number}) = missing
rem(::Number, ::Missing) = missing
mod(::Missing, ::Union{Missing,Number}) = missing
mod(::Number, ::Missing) = missing
fld(::Missing, ::Union{Missing,Number}) = missing
fld(::Number, ::Missing) = missing
cld(::Missing, ::Union{Missing,Number}) = missing
cld(::Number, ::Missing) = missing
*(::Missing, ::Union{AbstractString,Char}) = missing
*(::Union{AbstractString,Char}, ::Missing) = missing
atan(::Missing, ::Union{Missing,Number}) = missing
atan(::Number, ::Missing) = missing
log(::Missing, ::Union{Missing,Number}) = missing
log(::Number, ::Missing) = missing
hypot(::Missing, ::Union{Missing,Number}) = missing
hypot(::Number, ::Missing) = missing
clamp(::Missing, low, high) = missing
isapprox(::Missing, _; keywords...) = missing
isapprox(::Number, ::Missing; keywords...) = missing

# Logic has three values. A result is known when the unknown operand can't change it.
(&)(::Missing, x::Union{Missing,Integer}) = x === false ? false : missing
(&)(x::Integer, ::Missing) = missing & x
(|)(::Missing, x::Union{Missing,Integer}) = x === true ? true : missing
(|)(x::Integer, ::Missing) = missing | x
xor(::Missing, ::Union{Missing,Integer}) = missing
xor(::Integer, ::Missing) = missing

!(::Missing) = missing
(~)(::Missing) = missing
(&)(::Missing) = missing
(|)(::Missing) = missing
xor(::Missing) = missing
+(::Missing) = missing
-(::Missing) = missing
*(::Missing) = missing
abs(::Missing) = missing
abs2(::Missing) = missing
sign(::Missing) = missing
signbit(::Missing) = missing
inv(::Missing) = missing
float(::Missing) = missing
complex(::Missing) = missing
real(::Missing) = missing
imag(::Missing) = missing
conj(::Missing) = missing
adjoint(::Missing) = missing
transpose(::Missing) = missing
iszero(::Missing) = missing
isone(::Missing) = missing
isinteger(::Missing) = missing
isreal(::Missing) = missing
ispow2(::Missing) = missing
iseven(::Missing) = missing
isodd(::Missing) = missing
isfinite(::Missing) = missing
isinf(::Missing) = missing
isnan(::Missing) = missing
sqrt(::Missing) = missing
cbrt(::Missing) = missing
exp(::Missing) = missing
exp2(::Missing) = missing
exp10(::Missing) = missing
expm1(::Missing) = missing
log(::Missing) = missing
log2(::Missing) = missing
log10(::Missing) = missing
log1p(::Missing) = missing
sin(::Missing) = missing
cos(::Missing) = missing
tan(::Missing) = missing
sinpi(::Missing) = missing
cospi(::Missing) = missing
tanpi(::Missing) = missing
sincos(::Missing) = (missing, missing)
sincospi(::Missing) = (missing, missing)
asin(::Missing) = missing
acos(::Missing) = missing
atan(::Missing) = missing
sinh(::Missing) = missing
cosh(::Missing) = missing
tanh(::Missing) = missing
asinh(::Missing) = missing
acosh(::Missing) = missing
atanh(::Missing) = missing
exponent(::Missing) = missing
zero(::Union{Missing,Type{Missing}}) = missing
one(::Union{Missing,Type{Missing}}) = missing
oneunit(::Union{Missing,Type{Missing}}) = missing
float(::Type{Missing}) = Missing
complex(::Type{Missing}) = Missing

zero(T::Union) = for_present_type(zero, T)
one(T::Union) = for_present_type(one, T)
oneunit(T::Union) = for_present_type(oneunit, T)
float(T::Type{Union{Missing,N}}) where {N<:Number} = Union{Missing,for_present_type(float, T)}
complex(T::Type{Union{Missing,N}}) where {N<:Number} = Union{Missing,for_present_type(complex, T)}

float(a::AbstractArray{Union{Missing,N}}) where {N<:Number} = convert(AbstractArray{float(eltype(a))}, a)
float(a::AbstractArray{Missing}) = a

for_present_type(f, T::Type) = Missing <: T ? f(nonmissingtype(T)) : throw(MethodError(f, (T,)))

round(::Missing, ::RoundingMode = RoundNearest; keywords...) = missing
floor(::Missing; keywords...) = missing
ceil(::Missing; keywords...) = missing
trunc(::Missing; keywords...) = missing
function round(T::Type, ::Missing, ::RoundingMode = RoundNearest)
    return Missing <: T ? missing : throw(MissingException("cannot convert a missing value to type $T"))
end
floor(T::Type, ::Missing) = round(T, missing)
ceil(T::Type, ::Missing) = round(T, missing)
trunc(T::Type, ::Missing) = round(T, missing)

struct SkipMissing{T}
    x::T
end

"""
`skipmissing(items)` iterates over the items that are not `missing`. They keep their indices.

Example:

    sum(skipmissing([1, missing, 3]))  # => 4
"""
skipmissing(items) = SkipMissing(items)

function iterate(present::SkipMissing, state...)
    next = iterate(present.x, state...)
    while next !== nothing && ismissing(next[1])
        next = iterate(present.x, next[2])
    end
    return next
end

eltype(::Type{SkipMissing{T}}) where {T} = nonmissingtype(eltype(T))
IteratorSize(::Type{<:SkipMissing}) = SizeUnknown()
IteratorEltype(::Type{SkipMissing{T}}) where {T} = IteratorEltype(T)
keys(present::SkipMissing) = Filter(i -> !ismissing(present.x[i]), keys(present.x))
eachindex(present::SkipMissing) = Filter(i -> !ismissing(present.x[i]), eachindex(present.x))
filter(keep, present::SkipMissing) = filter(keep, collect(present))

function getindex(present::SkipMissing, indices...)
    item = present.x[indices...]
    return ismissing(item) ? throw(MissingException("the value at index $indices is missing")) : item
end

show(io::IO, present::SkipMissing) = print(io, "skipmissing(", repr(present.x; context = io), ')')
