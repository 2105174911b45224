# Strings in other encodings than UTF-8, and strings that are put together late.

export transcode, LazyString, @lazy_str

const CodeUnit = Union{UInt8,UInt16,UInt32,Int32}

"`transcode(T, text)` converts between a `String` and vectors of `UInt8`, `UInt16` (UTF-16) or `UInt32` (UTF-32)."
transcode(::Type{String}, s::AbstractString) = String(s)
transcode(::Type{UInt8}, s::AbstractString) = codeunits(s)
transcode(::Type{T}, s::AbstractString) where {T<:Union{UInt32,Int32}} = T[codepoint(c) for c in s]
function transcode(::Type{T}, units::AbstractArray{<:CodeUnit,1}) where {T<:CodeUnit}
    return collect(transcode(T, transcode(String, units)))
end
transcode(::Type{String}, units::AbstractArray{UInt8,1}) = String(collect(units))
transcode(::Type{String}, units::AbstractArray{<:Union{UInt32,Int32},1}) = join(Char(unit) for unit in units)

function transcode(::Type{UInt16}, s::AbstractString)
    units = UInt16[]
    for c in s
        beyond = Int(c) - 0x10000
        beyond < 0 ? push!(units, Int(c)) : push!(units, 0xd800 + beyond >> 10, 0xdc00 + beyond & 0x3ff)
    end
    return units
end

function transcode(::Type{String}, units::AbstractArray{UInt16,1})
    characters = Char[]
    for unit in units
        ends_pair = 0xdc00 <= unit < 0xe000 && !isempty(characters) && 0xd800 <= Int(characters[end]) < 0xdc00
        push!(characters, ends_pair ? 0x10000 + (Int(pop!(characters)) - 0xd800) << 10 + (unit - 0xdc00) : unit)
    end
    return String(characters)
end

"`LazyString(parts...)` is `string(parts...)`, but is only put together when it is read."
mutable struct LazyString <: AbstractString
    const parts::Tuple
    text::Union{Nothing,String}
    LazyString(parts...) = new(parts, nothing)
end

"`lazy\"...\"` is a `LazyString`, and interpolates as a plain literal does."
macro lazy_str(text)
    code = Meta.parse(string('"', replace(text, '"' => "\\\""), '"'))
    return Expr(:call, LazyString, map(esc, isexpr(code, :string) ? code.args : [code])...)
end

String(s::LazyString) = s.text === nothing ? s.text = string(s.parts...) : s.text
ncodeunits(s::LazyString) = ncodeunits(String(s))
codeunit(s::LazyString, i::Integer) = codeunit(String(s), i)
isvalid(s::LazyString, i::Integer) = isvalid(String(s), i)
iterate(s::LazyString, i::Int = 1) = iterate(String(s), i)
