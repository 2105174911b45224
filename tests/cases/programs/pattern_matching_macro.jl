compile_pattern(p::Symbol, value) = p === :_ ? true : :($(esc(p)) = $value; true)
compile_pattern(p, value) = :(isequal($value, $p))
function compile_pattern(p::Expr, value)
    if p.head === :tuple || p.head === :vect
        T = p.head === :tuple ? Tuple : AbstractVector
        slurps = !isempty(p.args) && Meta.isexpr(last(p.args), :...)
        n = length(p.args) - slurps
        tests = Any[compile_pattern(q, :($value[$i])) for (i, q) in enumerate(p.args[1:n])]
        slurps && push!(tests, compile_pattern(p.args[end].args[1], :($value[$(n + 1):end])))
        return foldl((a, b) -> :($a && $b), tests; init = :($value isa $T && $(slurps ? :>= : :(==))(length($value), $n)))
    elseif p.head === :(::)
        return :($value isa $(esc(p.args[end])) && $(length(p.args) == 1 || compile_pattern(p.args[1], value)))
    elseif p.head === :call
        T, fields... = p.args
        tests = (compile_pattern(q, :(getfield($value, $i))) for (i, q) in pairs(fields))
        return Expr(:&&, :($value isa $(esc(T))), tests...)
    elseif p.head === :&&
        return :($(compile_pattern(p.args[1], value)) && $(esc(p.args[2])))
    end
    error("bad pattern $p")
end

macro match(subject, block)
    @gensym value
    arms = filter(x -> !(x isa LineNumberNode), block.args)
    body = foldr(arms; init = :(error("no match for ", repr($value)))) do arm, rest
        _, pattern, result = arm.args
        :($(compile_pattern(pattern, value)) ? $(esc(result)) : $rest)
    end
    :(let $value = $(esc(subject)); $body; end)
end

abstract type Term end
struct Num <: Term; n::Int; end
struct Add <: Term; a::Term; b::Term; end
struct Mul <: Term; a::Term; b::Term; end
struct Var <: Term; name::Symbol; end

simplify(t) = @match t begin
    Add(Num(0), x) => simplify(x)
    Mul(Num(1), x) => simplify(x)
    Mul(Num(0), _) => Num(0)
    Add(Num(a), Num(b)) => Num(a + b)
    Add(a, b) => Add(simplify(a), simplify(b))
    _ => t
end
println(simplify(Add(Mul(Num(1), Var(:x)), Add(Num(0), Add(Num(2), Num(3))))))

describe(x) = @match x begin
    [] => "empty"
    [only] => "one: $only"
    [head, tail...] => "$head then $(length(tail)) more"
    (0, y) => "on the axis at $y"
    (n::Int && n < 0) => "negative"
    ::String => "text"
    :sym => "symbol"
end
for x in ([], [1], [1, 2, 3], (0, 2.5), -4, "s", :sym, 7)
    println(try describe(x) catch e; e.msg end)
end
