# Calls a kernel with seeded choices of arguments that fit its signature.
using Random

const TEXTS = ["", "a", " a  b ", "añ€𝄞", "\xff\xc3", "\\u", "-12", "1e400", "%5.2f %*s%c", "%#a%g%", "(a|[^\\w-])*\$", "[[:", "(?"]
const SAMPLES = Any[
    TEXTS..., SubString("añ€", 2), SubString(""), 'a', '€', "\xff"[1], :a, Symbol(""), true, false, nothing, (1, 2),
    0, 1, 2, 3, -1, 62, 64, typemax(Int), typemin(Int), 0x0a, typemax(UInt64), typemin(Int128), typemax(UInt128),
    0.0, -1.5, 5e-324, 1e300, NaN, -Inf, 2.5f0, UInt8[], UInt8[0x61, 0x0a], ["a", "b"], Vector{String}(undef, 1), [1.5 2.5],
    Int, Float64, Vector, Union{}, Vector{Int}, Main, sin,
]

function arguments(rng::AbstractRNG, parameters::Vector)
    args = Any[]
    for T in parameters
        is_repeated = T isa Core.TypeofVararg
        fitting = is_repeated ? SAMPLES : filter(x -> x isa T, SAMPLES)
        # Most parameters that take anything want a text.
        for _ in 1:(is_repeated ? rand(rng, 0:4) : 1)
            x = rand(rng, T === Any && rand(rng, Bool) ? TEXTS : fitting)
            push!(args, x isa Vector{UInt8} ? copy(x) : x)
        end
    end
    return args
end

function probe(kernel, may_throw::Bool, is_foldable::Bool)
    rng = Xoshiro(1)
    # The library may add methods to a kernel's function.
    own = only(method for method in methods(kernel) if method.module === Core)
    parameters = collect(own.sig.parameters)[2:end]
    for _ in 1:150
        args = arguments(rng, parameters)
        result = try
            kernel(args...)
        catch
            may_throw ? continue : error("it threw for $args")
        end
        declared = Base.return_type(kernel, Tuple{map(Base.argument_type, args)...})
        result isa declared || error("it gave a $(typeof(result)) for $args, and not a $declared")
        !is_foldable || isequal(result, kernel(args...)) || error("it gave two results for $args")
    end
end
