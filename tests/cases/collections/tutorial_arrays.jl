# What a first lesson on arrays shows, mistakes included.
a = [1, 2, 3]
b = a
b[1] = 10
@show a typeof(a) eltype([]) [a, a] [a; a] [a a] a' size(a') a[end:-1:1] a[[true, false, true]]
M = [i + 10j for i in 1:2, j in 1:3]
@show M[2, :] M[:, 2:2] M[5] vec(M) M .% 2 .== 0 reshape(M, 3, 2) similar(M, 0) ndims(M) repeat(a', 2)
display(M')
display(Any[1 "a"; :b 2.0])
display([[1, 2], [3]])
display(zeros(2, 2, 1))
display(1:3)
display(Dict(:a => [1.0, 2.0]))
display((1, "a") => Set([2]))
for attempt in (() -> a[0], () -> a + 1, () -> a * a, () -> push!(a, 1.5), () -> M * M, () -> a .+ [1, 2], () -> (1, 2)[3],
                () -> Dict(1 => 2)[3], () -> pop!([]), () -> (1:3)[1] = 0, () -> M[3, 1], () -> [1 2; 3], () -> sum([]), () -> first([]))
    try
        attempt()
    catch e
        println(typeof(e), e isa Union{BoundsError,KeyError} ? ": " * sprint(showerror, e) : "")
    end
end
t = (x=1, y=[2])
t.y[1] = 3
@show t keys(t) collect(pairs(t)) Tuple(a) (a..., 4) zip(a, "xyz") |> collect a isa AbstractVector{<:Real} Vector{Int} <: Vector{Real}
@show supertype(typeof(a)) typeof(1:2:3) typeof(a .> 1) typeof(view(a, 1:2)) typeof(keys(Dict())) sizeof(a)
