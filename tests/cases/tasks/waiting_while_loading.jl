# A task may wait within a module, `eval`, a macro, a callback of `sort` and `show`.
module Loaded
const value = fetch(@async (yield(); 1))
module Inner
__init__() = println("inner is ready")
end
println(value)
end
tasks = [@async(eval(:(module $name; yield(); __init__() = println($(String(name))) end))) for name in (:A, :B)]
foreach(wait, tasks)
macro computed(code)
    return fetch(@async (yield(); eval(code)))
end
println(@computed 2 + 3)
sorts = [@async sort(rand(50); by = x -> (yield(); x)) for _ in 1:3]
println(all(issorted ∘ fetch, sorts))
struct Slow end
Base.show(io::IO, ::Slow) = (print(io, "sl"); yield(); print(io, "ow"))
println(fetch.([@async repr([Slow(), Slow()]) for _ in 1:2]))
