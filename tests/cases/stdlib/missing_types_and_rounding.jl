# `missing` passes through rounding and elementary functions, and through functions of types.
@show [f(missing) for f in (asinh, acosh, atanh, exponent, oneunit, ispow2, isreal, complex, &, |, xor)]
@show atan(1, missing) atan(missing, missing) clamp(missing, 1, 2)
T = Union{Missing,Int}
@show float(T) complex(T) float(Missing) float(Int) zero(T) oneunit(T)
@show ceil.(T, [1.5, missing]) floor(T, missing) trunc(T, 2.5)
println(try ceil(Int, missing) catch e typeof(e) end)
@show collect(eachindex(skipmissing([missing 2; 1 missing])))
@show float(T[1]) float(T[missing]) float([missing]) float([1, 2]) float(T[1 missing]) Nothing()
