# Reading any other stream, given `eof` and `read(io, UInt8)`.

eof(context::IOContext) = eof(context.io)
read(context::IOContext, ::Type{UInt8}) = read(context.io, UInt8)

function read(io::IO, count::Integer = typemax(Int))
    bytes = UInt8[]
    while length(bytes) < count && !eof(io)
        push!(bytes, read(io, UInt8))
    end
    return bytes
end

read_text(io::IO, count::Int) = String(read(io, count))
read(io::IO, ::Type{String}) = String(read(io))
read(io::IO, ::Type{Complex{T}}) where {T} = Complex{T}(read(io, T), read(io, T))
read(io::IO, ::Type{Rational{T}}) where {T} = Rational{T}(read(io, T), read(io, T))

function read(io::IO, ::Type{T}) where {T<:Union{BitReal,Char}}
    T === UInt8 && error(typeof(io), " does not support byte I/O")
    lead = read(io, UInt8)
    size = T === Char ? clamp(leading_ones(lead), 1, 4) : sizeof(T)
    return read(IOBuffer(pushfirst!(read(io, size - 1), lead)), T)
end

function readuntil(io::IO, delimiter::Union{AbstractString,Char}; keep::Bool = false)
    ending, bytes = codeunits(string(delimiter)), UInt8[]
    while last(bytes, length(ending)) != ending
        eof(io) && return String(bytes)
        push!(bytes, read(io, UInt8))
    end
    return String(keep ? bytes : bytes[1:end-length(ending)])
end

function readline(io::IO; keep::Bool = false)
    line = readuntil(io, '\n'; keep = true)
    return keep ? line : String(chomp(line))
end
