primitive type Byte <: Integer 8 end
Byte(x::UInt8) = reinterpret(Byte, x)
Base.show(io::IO, b::Byte) = print(io, "Byte(", reinterpret(UInt8, b), ")")
println(Byte(0x05), sizeof(Byte), isprimitivetype(Byte))
primitive type Wide 24 end
println(sizeof(Wide))
