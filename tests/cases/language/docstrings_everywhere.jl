"A module."
module Documented
"A constant."
const K = 1
"""
    f(x)

Text with $K.
"""
f(x) = x
"A struct."
struct S
    "A field."
    x::Int
    "A constructor."
    S() = new(1)
end
"An abstract type."
abstract type A end
"A macro."
macro m() 1 end
"A bare function."
function g end
"A global."
v = 2
@doc raw"Raw \text." h() = 3
"Several."
f, g
"Inlined."
@inline k() = 4
"An enum."
@enum E a b
"With keywords."
Base.@kwdef struct KW; x = 1; end
end
println(Documented.f(1), Documented.S(), Documented.v, Documented.h(), Documented.k(), Documented.KW())
