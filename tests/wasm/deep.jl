# Each way to make the engine itself recurse, at depths around its limits. An error is fine, and a trap is not.
# Each runs once more with the stack nearly full, where only the reserve is left for code that makes no check.

nest(wrap, core, depth) = foldl((inner, _) -> wrap(inner), 1:depth; init = core)
run_text(text) = eval(Meta.parse(text))
nested_text(open, core, close) = depth -> run_text(open^depth * core * close^depth)

struct Cell{T}
    item::T
end

struct Watching <: Overlay end
prehook(::Watching, f, args...) = nothing

function chain_of_calls(depth)
    names = [gensym() for _ in 0:depth]
    @eval $(names[1])(x) = x
    for (callee, caller) in zip(names, names[2:end])
        @eval $caller(x) = $callee(x) + 1
    end
    top = eval(names[end])
    invokelatest(code_typed, top, (Int,); optimize = true)
    return invokelatest(() -> @with Watching() code_typed(top, (Int,); optimize = true))
end

function compare_types(wrap, depth)
    exact, loose = nest(wrap, Int, depth), nest(wrap, Integer, depth)
    return (exact <: loose, typeintersect(exact, loose), typejoin(exact, loose), string(exact), Union{exact,loose})
end

const WAYS = [
    nested_text("(", "1", ",)"),
    nested_text("[", "1", "]"),
    nested_text("abs(", "1", ")"),
    nested_text("abs.(", "1", ")"),
    nested_text("x -> ", "1", ""),
    nested_text("let; ", "1", " end"),
    nested_text("try; ", "1", " catch; end"),
    nested_text("for _ in 1:1; ", "1", " end"),
    nested_text("\"\$(", "1", ")\""),
    nested_text(":(", "1", ")"),
    nested_text("@inbounds ", "1", ""),
    nested_text("", "1", " - 1"),
    nested_text("", "true", " && true"),
    depth -> run_text("let " * "("^depth * "x" * ",)"^depth * " = 1 end"),
    depth -> run_text("function (x) if x " * "elseif x; 1 "^depth * "end end") |> f -> invokelatest(f, false),
    depth -> string(eval(nest(x -> Expr(:block, x), 1, depth))),
    depth -> string(nest(x -> :(-$x), :x, depth)),
    depth -> compare_types(T -> Cell{T}, depth),
    depth -> compare_types(T -> Tuple{T}, depth),
    depth -> compare_types(T -> Vector{<:T}, depth),
    depth -> (x -> (objectid(x), x === deepcopy(x), repr(x)))(nest(Cell, 1, depth)),
    depth -> (x -> (hash(x), x == deepcopy(x), repr(x)))(nest(x -> Any[x], 1, depth)),
    depth -> match(Regex("("^depth * "a" * ")+"^depth), "a"),
    depth -> match(Regex("(?=b|"^depth * "a" * ")"^depth), "a"),
    depth -> JSON.parse("["^depth * "]"^depth),
    depth -> TOML.parse("a = " * "{a = "^depth * "1" * "}"^depth),
    chain_of_calls,
]

import JSON, TOML

function attempt(way, depth)
    try
        way(depth)
        return true
    catch
        return false
    end
end

# `invokelatest` is a Rust call, so it fills the stack.
below(action, calls) = calls == 0 ? action() : invokelatest(below, action, calls - 1)
const MOST_CALLS = count(calls -> attempt(n -> below(() -> 1, n), calls), 1:1000)
@assert 20 < MOST_CALLS < 1000

for way in WAYS, depth in (15, 31, 62, 78, 98, 195, 395, 2000)
    attempt(way, depth)
    for calls in (MOST_CALLS ÷ 2, MOST_CALLS - 8)
        attempt(depth -> below(() -> way(depth), calls), depth)
    end
end
# No way fails at a modest depth.
println(findall(way -> !attempt(way, 15), WAYS))
