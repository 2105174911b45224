# Universally unique identifiers. The module `UUIDs` makes new ones.

"`Base.UUID(text)` is an identifier of 128 bits. It can also be made of an integer, or of a tuple of its words."
struct UUID
    value::UInt128
end

UUID(id::UUID) = id
UUID(text::AbstractString) = parse(UUID, text)
UUID(words::Union{NTuple{2,UInt64},NTuple{4,UInt32}}) =
    UUID(foldl((bits, word) -> bits << 8sizeof(word) | word, words; init = UInt128(0)))

UInt128(id::UUID) = id.value
convert(::Type{NTuple{2,UInt64}}, id::UUID) = ((id.value >> 64) % UInt64, id.value % UInt64)
convert(::Type{NTuple{4,UInt32}}, id::UUID) = ntuple(i -> (id.value >> (128 - 32i)) % UInt32, 4)

function tryparse(::Type{UUID}, text::AbstractString)
    ncodeunits(text) == 36 || return nothing
    bits = UInt128(0)
    for i in 1:36
        byte = codeunit(text, i)
        if i == 9 || i == 14 || i == 19 || i == 24
            byte == 0x2d || return nothing
        elseif 0x30 <= byte <= 0x39
            bits = bits << 4 | (byte - 0x30)
        elseif 0x61 <= byte | 0x20 <= 0x66
            bits = bits << 4 | ((byte | 0x20) - 0x57)
        else
            return nothing
        end
    end
    return UUID(bits)
end

function parse(::Type{UUID}, text::AbstractString)
    id = tryparse(UUID, text)
    return id === nothing ? throw(ArgumentError("Malformed UUID string: $(repr(text))")) : id
end

function print(io::IO, id::UUID)
    digits = string(id.value; base = 16, pad = 32)
    return print(io, digits[1:8], '-', digits[9:12], '-', digits[13:16], '-', digits[17:20], '-', digits[21:32])
end

show(io::IO, id::UUID) = print(io, "UUID(\"", id, "\")")
isless(a::UUID, b::UUID) = a.value < b.value
broadcastable(id::UUID) = Ref(id)
