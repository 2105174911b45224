# A little computer that reads its program from comma-separated numbers.
@enum Op add = 1 mul input output jnz jz lt eq halt = 99
const ARITY = Dict(add => 3, mul => 3, input => 1, output => 1, jnz => 2, jz => 2, lt => 3, eq => 3, halt => 0)

@kwdef mutable struct Machine
    memory::Dict{Int,Int}
    ip::Int = 0
    inbox::Vector{Int} = []
    outbox::Vector{Int} = Int[]
end
Machine(source::String; kw...) = Machine(; memory=Dict(i - 1 => parse(Int, x) for (i, x) in enumerate(eachsplit(strip(source), ","))), kw...)

function run!(m::Machine)
    @label next
    modes, code = divrem(m.memory[m.ip], 100)
    op = Op(code)
    addresses = [mode == 1 ? m.ip + i : m.memory[m.ip+i] for (i, mode) in zip(1:ARITY[op], digits(modes; pad=3))]
    a, b = (get(m.memory, x, 0) for x in Iterators.flatten((addresses, (0, 0))))
    m.ip += ARITY[op] + 1
    op == halt && return m.outbox
    if op in (add, mul, lt, eq)
        m.memory[addresses[3]] = (op == add ? (+) : op == mul ? (*) : op == lt ? (<) : (==))(a, b)
    elseif op == input
        m.memory[addresses[1]] = popfirst!(m.inbox)
    elseif op == output
        push!(m.outbox, a)
    elseif (op == jnz) ⊻ iszero(a)
        m.ip = b
    end
    @goto next
end

const SOURCE = "3,15,3,16,1002,16,10,16,1,16,15,15,4,15,99,0,0\n"
signal(phases) = foldl((x, p) -> only(run!(Machine(SOURCE, inbox=[p, x]))), phases; init=0)
println(maximum(signal, Iterators.filter(allunique, Iterators.product(ntuple(_ -> 0:3, 4)...))))
println([run!(Machine("3,9,8,9,10,9,4,9,99,-1,8", inbox=[x]))[end] for x in 7:9])
try
    run!(Machine("42"))
catch e
    println(e)
end
println(Int.(instances(Op)), " ", Symbol(Op(99)), " ", Dict(halt => 1), " ", [add, mul])
