# Decodes nested packets from a string of bits.
mutable struct Reader
    bits::String
    at::Int
end
Reader(hex::AbstractString) = Reader(join(bitstring.(hex2bytes(hex))), 1)
take(r::Reader, n) = parse(Int, r.bits[r.at:(r.at+=n)-1]; base=2)

const OPS = Dict(0 => +, 1 => *, 2 => min, 3 => max, 5 => >, 6 => <, 7 => ==)

function packet(r)
    version, id = take(r, 3), take(r, 3)
    if id == 4
        value = 0
        while true
            more = Bool(take(r, 1))
            value = value << 4 | take(r, 4)
            more || return value
        end
    end
    args = []
    if take(r, 1) == 0
        stop = take(r, 15) + r.at
        while r.at < stop
            push!(args, packet(r))
        end
    else
        append!(args, packet(r) for _ ∈ 1:take(r, 11))
    end
    Expr(:call, nameof(OPS[id]), args...)
end

for hex in ("C200B40A82", "880086C3E88112", "9C0141080250320F1802104A08")
    code = packet(Reader(hex))
    println(code, " = ", Int(eval(code)))
end

function vlq(n::Unsigned)
    bytes = reverse!(digits(UInt8, n, base=128))
    bytes[1:end-1] .|= 0x80
    bytes
end
println(vlq(0x0fffffff), " ", foldl((n, b) -> n << 7 | b & 0x7f, vlq(0x4000); init=UInt32(0)))
function crc32(data)
    crc = typemax(UInt32)
    for byte in transcode(UInt8, data)
        crc ⊻= byte
        for _ in 1:8
            crc = (crc >> 1) ⊻ (isodd(crc) * 0xedb88320)
        end
    end
    ~crc
end
println(repr(crc32("The quick brown fox jumps over the lazy dog")), " ", string(crc32("a"), base=16, pad=10))
gray(n) = n ⊻ (n >>> 1)
println(join((last(bitstring(gray(i)), 3) for i in 0:7), ' '))
