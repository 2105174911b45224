# The library's functions have the derivatives that central differences show, in both modes, at seeded and special points.
# tiers: auto
using Derivatives, LinearAlgebra, Random, Statistics

const RNG = Xoshiro(20)

function differences(f, x)
    moved(i, by) = f(setindex!(copy(x), x[i] + by, i))
    return reshape([(moved(i, 1e-6) - moved(i, -1e-6)) / 2e-6 for i in eachindex(x)], size(x))
end

function check(name, f, points...)
    for x in points
        expected, direction = differences(f, x), reshape(cos.(1:length(x)), size(x))
        found = try
            gradient(f, x)[1], pullback(f, x)[2](1.0)[1], derivative(t -> f(x .+ t .* direction), 0.0)
        catch problem
            println(name, " at ", x, ": ", sprint(showerror, problem))
            continue
        end
        is_close(a, b) = isapprox(a, b; rtol = 1e-4, atol = 1e-6)
        is_right = is_close(found[1], expected), is_close(found[2], expected), is_close(found[3], dot(expected, direction))
        all(is_right) || println(name, " at ", x, ": ", found, ", not ", expected)
    end
end

weighted(y) = sum(sin(i) * (real(item) + 2imag(item)) for (i, item) in enumerate(y))

# One method takes all the functions of a group, so that the group is compiled once.
pick(functions::Tuple, x) = weighted(map(f -> weighted(f(x)), functions))

const GENERAL = randn(RNG, 3, 3) + 3I
const REGULAR = (GENERAL, Matrix(UpperTriangular(GENERAL)), Matrix(LowerTriangular(GENERAL)), Matrix(Diagonal(GENERAL)), Matrix(1.0I, 3, 3))
const SINGULAR = ([1.0 2 3; 2 4 6; 1 0 1], zeros(3, 3), ones(3, 3))

check("det", det, REGULAR..., SINGULAR...)
check("logdet", a -> logdet(a * a') + logabsdet(a)[1], REGULAR...)
check("inv", a -> weighted(inv(a)) + weighted(a^-2), REGULAR...)
check("solve", a -> weighted(a \ a[:, 1] .^ 2) + weighted([1.0 2 3] / a), REGULAR...)
check("least squares", a -> weighted(a[:, 1:2] \ a[3, :]) + weighted(a[1:2, :] \ a[1, 1:2]), REGULAR...)
check("pinv", a -> weighted(pinv(a)) + weighted(pinv(a[:, 1:2])) + weighted(pinv(a[1:2, :])), REGULAR...)
check("opnorm", a -> opnorm(a) + cond(a), REGULAR[1:4]...)
check("exp", a -> weighted(exp(a / 4)), REGULAR..., SINGULAR...)
check("products", a -> weighted(a * a') + dot(a[:, 1], a, a[2, :]) + tr(a^3) + weighted(kron(a, a[1, :])), GENERAL, SINGULAR...)
check("in place", a -> weighted(mul!(copy(a), a, a, a[1], a[2])), GENERAL, SINGULAR[2])
check("structure", a -> weighted(Symmetric(a) * Diagonal(a)) + weighted(UpperTriangular(a) \ [1.0, 2, 3]), REGULAR...)

const VECTORS = (randn(RNG, 5), [0.0, 1, 0, 2, 2], [1.0, 1, 1, 1, 3])

check("sums", v -> pick((sum, prod, cumsum, cumprod, mean, var, std, diff, norm, normalize), v), VECTORS...)
check("moves", v -> pick((reverse, x -> circshift(x, 2), x -> repeat(x, 2), x -> [x; x[2]], x -> x[[1, 1, 3]], x -> [x x]'), v), VECTORS...)
check("order", v -> pick((sort, maximum, minimum, extrema, median, x -> quantile(x, 0.3), x -> norm(x, 1), x -> norm(x, Inf)), v), VECTORS[1])
check("statistics", v -> cov(v, v .^ 2) + cor(v, exp.(v)) + norm(v, 3) + weighted(cross(v[1:3], v[3:5])), VECTORS...)
check("aliases", v -> (w = copy(v); m = reshape(w, 1, 5); w[2] *= w[1]; view(w, 2:5) .= view(w, 1:4); dot(m, m) + dot(v, v)), VECTORS...)
check("growth", v -> (w = filter(>(-9), v); insert!(w, 2, pop!(w)^2); deleteat!(append!(w, w), 3); weighted(pushfirst!(w, v[1]))), VECTORS...)

const SMOOTH = (exp, exp2, exp10, expm1, sin, cos, tan, sinh, cosh, tanh, cis, sinpi, cospi, abs2, conj, z -> z^2, z -> z^3, z -> 2.0^z)
const CUT = (sqrt, log, log1p, inv, abs, angle, sign, asin, acos, atan, asinh, atanh, z -> 1 / z, z -> z^0.5, z -> z^z, z -> (1 + im)^z)

check("complex", v -> pick(SMOOTH, Complex(v[1], v[2])), randn(RNG, 2), [0.0, 0], [1.0, 0], [0.0, 1], [2.0, 0])
check("complex with cuts", v -> pick(CUT, Complex(v[1], v[2])), randn(RNG, 2), [0.5, 0], [0.0, 0.5], [-0.0, 0.5], [0.3, 0.3])
check("powers", v -> v[1]^v[2] + hypot(v[1], v[2], 1.0) + atan(v[2], v[1]), [1.5, 0.0], [1.5, 1.0], [1.5, 2.0], [1.5, 3.0], [1.0, -1.0])
check("whole powers", v -> v[1]^0 + v[1]^1 + v[1]^2.0 + v[1]^3.0 + v[1]^length(v), [0.0], [-2.0], [1.0])
check("flat", v -> sqrt(max(v[1], 0.0)) + 1 / (1 + exp(-1000v[1])) + hypot(v[2], v[2])^2 + sinc(v[2]), [-1.0, 0.0])

for (f, x) in ((a -> sum(pinv(a)), SINGULAR[1]), (a -> hessian(opnorm, a)[1], GENERAL))
    try
        println(gradient(f, x))
    catch problem
        println(problem.msg)
    end
end
println(hessian(det, [1.0 2.0; 2.0 4.0]) .+ 0.0)
