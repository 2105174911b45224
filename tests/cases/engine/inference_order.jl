# What `return_type` answers doesn't depend on earlier questions. Each module asks the same ones in another order.
const CHAIN = quote
    down(::Val{N}) where {N} = N == 0 ? 1.0 : down(Val(N - 1))
    answer(n) = Core.Compiler.return_type(down, Tuple{Val{n}})

    walk(tree) = map(walk, tree)
    lengths(rows) = map(length, rows)
    tables(all) = map(lengths, all)
    questions = [
        () -> eltype(map(walk, Vector{Any}[])),
        () -> eltype(map(lengths, Vector{String}[])),
        () -> eltype(map(tables, Vector{Vector{String}}[])),
        [() -> answer(n) for n in 5:20:105]...,
    ]
end
function answers(order)
    scope = Module()
    Core.eval(scope, CHAIN)
    questions = invokelatest(getglobal, scope, :questions)
    found = Dict(index => invokelatest(questions[index]) for index in order(eachindex(questions)))
    return [found[index] for index in eachindex(questions)]
end
forward = answers(identity)
println(forward == answers(reverse))
println(forward[2:5])
