# `reinterpret` takes plain structs, as values and as the elements of arrays.
# tiers: auto
struct Byte
    bits::UInt8
end
println(reinterpret(Byte, 0x07))
println(reinterpret(Byte, [0x01, 0x02])[2])
