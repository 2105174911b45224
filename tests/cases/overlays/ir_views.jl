# IR as DOT text and in colour, a profile as folded stacks, and the optimizer's output.
greet(loud) = loud ? "say \"hi\"\\" : nothing
print(graphviz(@code_lowered greet(true)))
println(repr(sprint(show, @code_typed(abs(-1 + 0im) > 1); context = :color => true)) |> contains("\\e[36m :: Bool"))

leaf(x) = x + 1
branch(x) = leaf(x) + leaf(x)
profile = Profile()
@with profile (branch(1); leaf(2))
for line in eachline(IOBuffer(sprint(folded_stacks, profile)))
    println(join((first(split(frame)) for frame in split(line, ';')), ";"))
end
println(sort([(split(row)[4], split(row)[1]) for row in split(string(profile), '\n')[2:end]]))

optimized = @code_typed optimize = true branch(1)
println(any(iscall(st) for (_, st) in optimized), " ", returntype(optimized))

scaled(x::T, rest::T...) where {T} = T(length(rest)) * x
println(evalir(code_lowered(scaled, (Float64, Float64))[1], scaled, 2, (3, 4)))
@generated again(f, args...) = code_lowered(f.instance, args)[1]
println(again(scaled, 1.5, 0.0, 0.0))
