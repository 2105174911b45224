@enum Door::UInt8 closed opened locked = 10

macro machine(name, body)
    clauses = map(filter(x -> x isa Expr, body.args)) do rule
        (from, event), to = rule.args[2].args[2:3], rule.args[3]
        :(state == $(esc(from)) && event === $(QuoteNode(event)) && return $(esc(to)))
    end
    quote
        function $(esc(name))(state, event::Symbol; strict = true)
            $(clauses...)
            strict ? throw(ArgumentError("cannot $event when $state")) : state
        end
    end
end

@machine transition begin
    closed + open => opened
    opened + close => closed
    closed + lock => locked
    locked + unlock => closed
end

events = [:open, :close, :lock, :open, :unlock, :open]
history = accumulate((s, e) -> transition(s, e; strict = false), events; init = closed)
println(history)
println(Int.(history), " ", instances(Door), " ", Door(10), " ", typemax(Door), " ", Symbol(opened), " ", closed < locked)
try
    foldl(transition, events; init = closed)
catch e
    println(e.msg)
end
visits = Dict(state => count(==(state), history) for state in instances(Door))
for (state, n) in sort(collect(visits))
    println(rpad(state, 8), "*"^n)
end
