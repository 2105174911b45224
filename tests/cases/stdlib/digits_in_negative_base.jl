# An unsigned number has digits in a negative base, though its quotients are negative.
println(ndigits(unsigned(17); base = -10), " ", digits(UInt16(8163); base = -10), " ", ndigits(typemax(UInt64); base = -2))
