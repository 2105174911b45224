# Small kernels of the kind that language comparisons use, checked for their results.
using Test, Random, LinearAlgebra, Statistics, Printf

macro timeit(ex, name)
    quote
        t = Float64[]
        for i = 1:2
            e = 1000 * (@elapsed $(esc(ex)))
            i > 1 && push!(t, e)
        end
        @printf "%s,%d\n" $name length(t)
        GC.gc()
    end
end

function parseintperf(t)
    local n, m
    for i = 1:t
        n = rand(UInt32)
        @static if VERSION >= v"0.7.0-DEV.4446"
            s = string(n, base=16)
            m = UInt32(parse(Int64, s, base=16))
        else
            s = hex(n)
        end
        @assert m == n
    end
    return n
end
@timeit parseintperf(100) "parse_integers"

function mandel(z)
    c = z
    for n = 1:80
        abs2(z) > 4 && return n - 1
        z = z^2 + c
    end
    return 80
end
mandelperf() = [mandel(complex(r, i)) for i = -1.:.1:1., r = -2.0:.1:0.5]
@test sum(mandelperf()) == 14791
@timeit mandelperf() "mandelbrot"

function randmatstat(t)
    v = zeros(t)
    for i = 1:t
        a, b = randn(5, 5), randn(5, 5)
        P = [a b; b a]
        v[i] = tr((P' * P)^4)
    end
    return std(v) / mean(v)
end
Random.seed!(1)
@test 0.2 < randmatstat(50) < 3

if Sys.isunix()
    function printfd(n)
        open("/dev/null", "w") do io
            for i = 1:n
                @printf(io, "%d %d\n", i, i + 1)
            end
        end
    end
    @timeit printfd(100) "print_to_file"
end
if abspath(PROGRAM_FILE) == @__FILE__
    n = length(ARGS) >= 1 ? parse(Int, ARGS[1]) : 10
    @printf("%0.9f\n", sum(k -> 1 / k^2, 1:n))
end
isinteractive() || println("done")
