# Times the kinds of code that are easily many times slower than they should be, once warm. It runs unchanged in Julia.

using LinearAlgebra

# Keeps a compiler from dropping the work.
const RESULT = Ref{Any}()

function report(name::String, work)
    for _ in 1:20
        work()
    end
    seconds = minimum(@elapsed(RESULT[] = work()) for _ in 1:50)
    println(rpad(name, 28), lpad(round(1e6 * seconds; digits = 1), 9), " µs")
end

"An array of the program's own, which takes an index for each dimension."
struct Wrapped{T} <: AbstractMatrix{T}
    data::Matrix{T}
end

Base.size(a::Wrapped) = size(a.data)
Base.getindex(a::Wrapped, i::Int, j::Int) = a.data[i, j]

function total(items)
    sum = zero(eltype(items))
    for x in items
        sum += x
    end
    return sum
end

function reordered_dot(xs::Vector, ys::Vector)
    sum = zero(eltype(xs))
    @simd for i in eachindex(xs, ys)
        sum += xs[i] * ys[i]
    end
    return sum
end

function add_cartesian!(dest::Matrix, source::Matrix)
    for index in CartesianIndices(dest)
        dest[index] += source[index]
    end
end

function blur!(dest::Matrix, source::Matrix)
    for j in 2:size(dest, 2)-1, i in 2:size(dest, 1)-1
        dest[i, j] = (source[i-1, j] + source[i+1, j] + source[i, j-1] + source[i, j+1]) / 4
    end
end

function neighbour_sums(grid::Matrix{Int})
    sum = 0
    for j in 2:size(grid, 2)-1, i in 2:size(grid, 1)-1
        for (di, dj) in ((0, 1), (1, 0), (0, -1), (-1, 0))
            sum += grid[i+di, j+dj]
        end
    end
    return sum
end

function first_free(marks::Vector{UInt8}, from::Int)
    while from <= length(marks) && marks[from] != 0x00
        from += 1
    end
    return from
end

function shifted_total(xs::Vector{Int}, shift::Int)
    sum = 0
    for x in xs
        sum += x << shift
    end
    return sum
end

function orthogonalize!(a::Matrix{Float64})
    first_column = view(a, :, 1)
    for column in eachcol(view(a, :, 2:size(a, 2)))
        column .-= dot(first_column, column) / dot(first_column, first_column) .* first_column
    end
    return a
end

general(x::Integer) = x + 1
general(x::Int) = 2invoke(general, Tuple{Integer}, x)

function main()
    grid = [(i * j) % 11 for i in 1:200, j in 1:200]
    floats = Float64.(grid)
    scratch, xs = similar(floats), vec(floats)
    column, marks = floats[:, 3], fill(0x01, 40_000)
    evens, thirds = BitSet(2:2:40_000), BitSet(3:3:40_000)
    large, odd = xs .> 5, isodd.(vec(grid))
    many, few = Set(1:40_000), Set(1:100:4000)
    gaps = [x > 9 ? missing : x for x in xs]
    singles = Float32.(xs)
    huge, other = big(3)^4000 + 1, big(7)^2300 + 1

    report("loop on lanes", () -> total(vec(grid)))
    report("@simd", () -> reordered_dot(xs, xs))
    report("CartesianIndices", () -> add_cartesian!(scratch, floats))
    report("view", () -> total(view(grid, 2:199, :)))
    report("views of one array", () -> orthogonalize!(copy(floats)))
    report("a program's array", () -> total(Wrapped(grid)))
    report("stencil", () -> blur!(scratch, floats))
    report("table of neighbours", () -> neighbour_sums(grid))
    report("search in bytes", () -> first_free(marks, 1))
    report("broadcast of powers", () -> scratch .= floats .^ 2 .+ floats .^ 3)
    report("broadcast in two dimensions", () -> scratch .= column .* column')
    report("comprehension in two", () -> [i + j for i in 1:200, j in 1:200])
    report("sum", () -> sum(xs))
    report("argmin", () -> argmin(floats))
    report("findall", () -> findall(>(5), xs))
    report("logic on bits", () -> count(large .& .!odd))
    report("sum along rows", () -> sum(floats; dims = 2))
    report("nested generator", () -> sum(i * j for i in 1:280 for j in 1:i))
    report("range of floats", () -> total(0:0.1:4000))
    report("partial sort", () -> partialsort(xs, 1:10))
    report("reinterpret", () -> total(reinterpret(Int32, vec(grid))))
    report("BitSet", () -> intersect(evens, thirds))
    report("Set with a small one", () -> intersect(many, few))
    report("a small Set without a large", () -> setdiff(few, many))
    report("a draw from a Set", () -> rand(many))
    report("invoke", () -> sum(general, grid))
    report("matrix product", () -> floats * floats)
    report("gcd of big integers", () -> gcd(huge, other))
    report("rand", () -> rand(40_000))
    report("columns of a wrapper", () -> reinterpret(Float64, grid)[:, 2:199])
    report("bytes against a float", () -> count(>(0.5), marks))
    report("randn", () -> randn(40_000))
    report("invariant branch", () -> shifted_total(vec(grid), size(grid, 1) >> 6))
    report("sum of a counter", () -> total(1:length(grid)))
    report("in", () -> 11 in grid)
    report("sort with missing", () -> sort(gaps))
    report("large temporaries", () -> 2 * (floats + floats))
    report("floats of two widths", () -> singles .* 0.1)
    report("array against a range", () -> collect(1:40_000) == 1:40_000)
    report("abs of complex numbers", () -> sum(x -> abs(complex(x + 1, 0.5)), xs))
    report("digits of a big integer", () -> string(huge))
    report("sum of big fractions", () -> sum(big(1) // k for k in 1:500))
end

main()
