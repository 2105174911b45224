# A package's own macro makes an enum as a primitive type, with the methods of `Base.Enums`.
primitive type Suit <: Enum{UInt8} 8 end
Suit(n::Integer) = Base.bitcast(Suit, UInt8(n))
Base.Enums.namemap(::Type{Suit}) = Dict(0x01 => :clubs, 0x04 => :spades)
Base.Enums.instances(::Type{Suit}) = (Suit(1), Suit(4))
println(Suit(4), " ", Int(Suit(4)), " ", Suit(1) < Suit(4), " ", Base.Enums.basetype(Suit))

@enum Side left = 2 right
println(sort!(collect(Base.Enums.namemap(Side))))
