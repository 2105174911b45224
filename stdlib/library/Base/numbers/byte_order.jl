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
bswap(x::Bool) = x
bswap(z::Complex) = Complex(bswap(z.re), bswap(z.im))

"C's `char`."
const Cchar = Int8
"C's `unsigned char`."
const Cuchar = UInt8
"C's `short`."
const Cshort = Int16
"C's `unsigned short`."
const Cushort = UInt16
"C's `int`."
const Cint = Int32
"C's `unsigned int`."
const Cuint = UInt32
"C's `long`."
const Clong = Int64
"C's `unsigned long`."
const Culong = UInt64
"C's `long long`."
const Clonglong = Int64
"C's `unsigned long long`."
const Culonglong = UInt64
"C's `intmax_t`."
const Cintmax_t = Int64
"C's `uintmax_t`."
const Cuintmax_t = UInt64
"C's `size_t`."
const Csize_t = UInt64
"C's `ssize_t`."
const Cssize_t = Int64
"C's `ptrdiff_t`."
const Cptrdiff_t = Int64
"C's `wchar_t`."
const Cwchar_t = Int32
"C's `float`."
const Cfloat = Float32
"C's `double`."
const Cdouble = Float64
"C's `void`."
const Cvoid = Nothing
