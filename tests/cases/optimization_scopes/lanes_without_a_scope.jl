# Loops that run on SIMD lanes unasked give what the interpreter gives, for each type of element and each length.
# tiers: jit
using Random

const LENGTHS = (0, 1, 3, 8, 17, 33, 64, 131)
const INTEGERS = (Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64)

function outcome(f, args...)
    copies = deepcopy(args)
    try
        return f(copies...), copies
    catch problem
        return typeof(problem), copies
    end
end

interpreted(f, args...) = @with Interpret() outcome(f, args...)

function check(name, f, types)
    rng = Xoshiro(1)
    wrong = []
    for T in types, n in LENGTHS
        a, b = rand(rng, T, n), rand(rng, T, n)
        isequal(outcome(f, a, b), interpreted(f, a, b)) || push!(wrong, (T, n))
    end
    println(name, ": ", isempty(wrong) ? "agrees" : wrong)
end

check("arithmetic", (a, b) -> (a .= a .* b .- (a .| b) .+ .~b), (Int8, UInt16, Int32, Int64))
check("shifts", (a, b) -> (a .= (a .<< 3) .+ (b .>> 2) .+ (b .>>> 1)), (Int8, UInt8, Int16, Int32))
check("comparison", (a, b) -> a .< b, (INTEGERS..., Float32, Float64))
check("widening sum", (a, b) -> sum(a), (INTEGERS..., Bool))
check("count", (a, b) -> count(x -> x > b[1], a), (Int8, UInt32, Float64))
check("search", (a, b) -> findfirst(==(a[end-2]), a), (UInt8, Int16, Int64, Float32, Bool))
check("extremes", (a, b) -> (maximum(a), minimum(b)), (Int8, UInt16, Int32, UInt64))
check("masks", (a, b) -> (a .= a .& .!b; (any(a), all(b), a == b)), (Bool,))
check("floats times masks", (a, b) -> (a .= (a .- b) .* (a .> b)), (Float32, Float64))

function narrow_steps!(a, b)
    total = 0
    for i in eachindex(a, b)
        wrapped = a[i] * b[i] - a[i]
        wrapped > b[i] && (b[i] = (total_of(a[i]) % eltype(b)))
        total += wrapped
    end
    return total
end
total_of(x) = Int(x % Int32) + 77
check("narrow values in wide lanes", narrow_steps!, (Int8, UInt8, Int16, UInt32))

function copy_until!(a, b)
    total = zero(eltype(a))
    for i in eachindex(a)
        b[i] & 0x1f == 0 && break
        a[i] = b[i]
        total += b[i]
    end
    return total
end
check("a break before a store", copy_until!, (UInt8, Int32, Int64))

function shift!(to, from)
    for i in eachindex(from)
        to[i] = from[i] + one(eltype(from))
    end
end
check("views that overlap", (a, b) -> shift!(view(a, 2:length(a)), view(a, 1:length(a)-1)), (Int32, Float64))
check("a view that is too short", (a, b) -> shift!(view(a, 1:length(a)÷2), b), (Int32, Float64))

function guarded!(a, low, high)
    for i in eachindex(a)
        low <= i + low < high || error("outside")
        a[i] += one(eltype(a))
    end
end
check("a test that fails halfway", (a, b) -> guarded!(a, 0, 40), (Int32,))
check("a test that wraps around", (a, b) -> guarded!(a, typemax(Int) - 20, typemax(Int)), (Int32,))
