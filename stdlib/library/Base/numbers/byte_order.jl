# The order of bytes, and C's names for the types of numbers.

export ntoh, hton, ltoh, htol, ENDIAN_BOM
export Cchar, Cuchar, Cshort, Cushort, Cint, Cuint, Clong, Culong, Clonglong, Culonglong, Cintmax_t, Cuintmax_t
export Csize_t, Cssize_t, Cptrdiff_t, Cwchar_t, Cfloat, Cdouble, Cvoid

"Tells the order of bytes in memory and in streams, which is always lowest first."
const ENDIAN_BOM = 0x04030201

"`ntoh(x)` converts a number from the network's order of bytes, which is highest first."
ntoh(x) = bswap(x)

"`hton(x)` converts a number to the network's order of bytes."
hton(x) = bswap(x)

"`ltoh(x)` converts a number from the order with the lowest byte first."
ltoh(x) = x

"`htol(x)` converts a number to the order with the lowest byte first."
htol(x) = x

bswap(x::IEEEFloat) = bitcast(typeof(x), bswap(float_bits(x)))

const Cchar = Int8
const Cuchar = UInt8
const Cshort = Int16
const Cushort = UInt16
const Cint = Int32
const Cuint = UInt32
const Clong = Int64
const Culong = UInt64
const Clonglong = Int64
const Culonglong = UInt64
const Cintmax_t = Int64
const Cuintmax_t = UInt64
const Csize_t = UInt64
const Cssize_t = Int64
const Cptrdiff_t = Int64
const Cwchar_t = Int32
const Cfloat = Float32
const Cdouble = Float64
const Cvoid = Nothing
