# What any type of characters can do, given `codepoint` and a constructor from `UInt32`.

Char(c::AbstractChar) = Char(codepoint(c))
AbstractChar(code::Number) = Char(code)
(::Type{T})(c::AbstractChar) where {T<:AbstractChar} = c isa T ? c : T(UInt32(codepoint(c)))
(::Type{T})(code::Number) where {T<:AbstractChar} = code isa UInt32 ? throw(MethodError(T, (code,))) : T(UInt32(code))
(::Type{T})(c::AbstractChar) where {T<:Union{BitReal,BigInt,Rational,Complex}} = T(codepoint(c))
convert(::Type{T}, x::Union{Number,AbstractChar}) where {T<:AbstractChar} = x isa T ? x : T(x)
convert(::Type{T}, c::AbstractChar) where {T<:Number} = T(codepoint(c))

widen(::Type{T}) where {T<:AbstractChar} = T
widen(c::AbstractChar) = c

==(a::AbstractChar, b::AbstractChar) = Char(a) == Char(b)
isless(a::AbstractChar, b::AbstractChar) = isless(Char(a), Char(b))
hash(c::AbstractChar, h::UInt) = hash(Char(c), h)
-(a::AbstractChar, b::AbstractChar) = Int(a) - Int(b)
+(c::T, n::Integer) where {T<:AbstractChar} = T(UInt32(Int(c) + n))
+(n::Integer, c::AbstractChar) = c + n
-(c::T, n::Integer) where {T<:AbstractChar} = T(UInt32(Int(c) - n))
*(a::Union{AbstractString,AbstractChar}, b::Union{AbstractString,AbstractChar}) = string(a, b)
^(c::AbstractChar, count::Integer) = repeat(Char(c), count)
repeat(c::AbstractChar, count::Integer) = repeat(Char(c), count)
in(c::AbstractChar, s::AbstractString) = Char(c) in s

uppercase(c::T) where {T<:AbstractChar} = T(uppercase(Char(c)))
lowercase(c::T) where {T<:AbstractChar} = T(lowercase(Char(c)))
titlecase(c::T) where {T<:AbstractChar} = T(titlecase(Char(c)))

isascii(c::AbstractChar) = isascii(Char(c))
isdigit(c::AbstractChar) = isdigit(Char(c))
isxdigit(c::AbstractChar) = isxdigit(Char(c))
isletter(c::AbstractChar) = isletter(Char(c))
isnumeric(c::AbstractChar) = isnumeric(Char(c))
isspace(c::AbstractChar) = isspace(Char(c))
ispunct(c::AbstractChar) = ispunct(Char(c))
iscntrl(c::AbstractChar) = iscntrl(Char(c))
isprint(c::AbstractChar) = isprint(Char(c))
isuppercase(c::AbstractChar) = isuppercase(Char(c))
islowercase(c::AbstractChar) = islowercase(Char(c))
isvalid(c::AbstractChar) = isvalid(Char(c))
textwidth(c::AbstractChar) = textwidth(Char(c))

print(io::IO, c::AbstractChar) = print(io, Char(c))
show(io::IO, c::AbstractChar) = show(io, Char(c))
