# Bytes as text, six bits to a character.

export base64encode, base64decode, stringmime

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

"`base64encode([f,] xs...)` is the Base64 text of the bytes that `write`, or `f`, writes for the arguments."
base64encode(xs...) = base64encode(write, xs...)
function base64encode(f::Function, xs...)
    io, bits, count = IOBuffer(), 0, 0
    for byte in codeunits(sprint(f, xs...))
        bits, count = bits << 8 | byte, count + 8
        while count >= 6
            count -= 6
            print(io, ALPHABET[(bits>>count)&63+1])
        end
    end
    count > 0 && print(io, ALPHABET[(bits<<(6-count))&63+1], count == 2 ? "==" : "=")
    return take_string!(io)
end

"`base64decode(text)` is the bytes that a Base64 text stands for. It ignores white space."
function base64decode(text::Union{AbstractString,AbstractVector{UInt8}})
    bytes, bits, count = UInt8[], 0, 0
    for c in rstrip(filter(!isspace, sprint(write, text)), '=')
        digit = findfirst(c, ALPHABET)
        digit === nothing && throw(ArgumentError("malformed base64 sequence: $(repr(c)) is no digit"))
        bits, count = bits << 6 | (digit - 1), count + 6
        count >= 8 && push!(bytes, (bits >> (count -= 8)) % UInt8)
    end
    return count == 6 ? throw(ArgumentError("malformed base64 sequence: it ends within a byte")) : bytes
end

"`stringmime(mime, x; context)` is what `show(io, mime, x)` writes: as it is for a textual format, and else in Base64."
function stringmime(mime::Union{MIME,AbstractString}, x; context = nothing)
    name = string(mime)
    is_text = startswith(name, "text/") || endswith(name, "+xml") || name in TEXTUAL_FORMATS
    is_encoded = x isa AbstractString && name != "text/plain"
    is_encoded && return String(x)
    x isa Vector{UInt8} && !is_text && return base64encode(x)
    shown = repr(mime, x; context)
    return is_text ? shown : base64encode(shown)
end

const TEXTUAL_FORMATS = ("application/json", "application/javascript", "application/ecmascript", "application/julia",
                         "application/xml", "application/postscript", "application/x-latex")
