# Streams that encode or decode Base64 on the way to or from another stream.

export Base64EncodePipe, Base64DecodePipe

"`Base64EncodePipe(io)` writes to `io` the Base64 text of what is written to it. `close` ends the text, and not `io`."
struct Base64EncodePipe{T<:IO} <: IO
    io::T
    # Three bytes make four characters.
    waiting::Vector{UInt8}
end

Base64EncodePipe(io::IO) = Base64EncodePipe(io, UInt8[])

function Base.write(pipe::Base64EncodePipe, byte::UInt8)
    length(push!(pipe.waiting, byte)) == 3 && close(pipe)
    return 1
end

function Base.close(pipe::Base64EncodePipe)
    isempty(pipe.waiting) || print(pipe.io, base64encode(String(pipe.waiting)))
    return nothing
end

Base.isreadable(::Base64EncodePipe) = false
Base.iswritable(pipe::Base64EncodePipe) = iswritable(pipe.io)

"`Base64DecodePipe(io)` reads the bytes that the Base64 text in `io` stands for."
struct Base64DecodePipe{T<:IO} <: IO
    io::T
    waiting::Vector{UInt8}
end

Base64DecodePipe(io::IO) = Base64DecodePipe(io, UInt8[])

function Base.eof(pipe::Base64DecodePipe)
    isempty(pipe.waiting) || return false
    digits = UInt8[]
    while length(digits) < 4 && !eof(pipe.io)
        byte = read(pipe.io, UInt8)
        isspace(Char(byte)) || push!(digits, byte)
    end
    return isempty(append!(pipe.waiting, base64decode(digits)))
end

Base.read(pipe::Base64DecodePipe, ::Type{UInt8}) = eof(pipe) ? throw(EOFError()) : popfirst!(pipe.waiting)
Base.close(::Base64DecodePipe) = nothing
Base.isreadable(pipe::Base64DecodePipe) = isreadable(pipe.io)
Base.iswritable(::Base64DecodePipe) = false
