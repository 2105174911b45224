struct Parser{F} <: Function
    run::F
end
(p::Parser)(s, i = 1) = p.run(s, i)

satisfy(test) = Parser((s, i) -> i <= lastindex(s) && test(s[i]) ? (s[i], nextind(s, i)) : nothing)
Base.convert(::Type{Parser}, c::Char) = satisfy(==(c))
const Like = Union{Parser,Char}
lift(p)::Parser = p

Base.:|(a::Parser, b::Like) = Parser((s, i) -> @something(a(s, i), lift(b)(s, i), Some(nothing)))
Base.:|>(p::Parser, f::Union{Function,Type}) = Parser() do s, i
    (r = p(s, i)) === nothing ? nothing : (f(r[1]), r[2])
end
seq(parsers::Like...) = Parser() do s, i
    values = ()
    for p in lift.(parsers)
        r = p(s, i)
        isnothing(r) && return nothing
        value, i = r
        values = (values..., value)
    end
    values, i
end
many(p; atleast = 0) = Parser() do s, i
    found = []
    while (r = p(s, i)) !== nothing
        push!(found, first(r))
        i = last(r)
    end
    length(found) >= atleast ? (found, i) : nothing
end
macro lazy(p)
    :(Parser((s, i) -> $(esc(p))(s, i)))
end
token(p) = seq(p, many(satisfy(isspace))) |> first
chain(operand, operators) = seq(operand, many(seq(token(satisfy(in(operators))), operand))) |> splat() do head, tail
    foldl((left, (op, right)) -> Expr(:call, Symbol(op), left, right), tail; init = head)
end

number = token(many(satisfy(isdigit); atleast = 1)) |> digits -> parse(Int, join(digits))
name = token(satisfy(isletter)) |> Symbol
atom = number | name | (seq(token('('), @lazy(sum_), token(')')) |> t -> t[2]) | (seq('-', @lazy(atom)) |> ((_, x),) -> :(-$x))
sum_ = chain(chain(atom, "*/"), ('+', '-'))

for text in ["1 + 2 * 3", "(x - 4) * -y / 2 - 1", "2 * (3", "?"]
    result = sum_(text)
    if result === nothing
        println(repr(text), " does not parse")
    else
        tree, stop = result
        f = eval(:((x, y) -> $tree))
        println(tree, " = ", invokelatest(f, 10, 3), stop <= length(text) ? " (left: $(text[stop:end]))" : "")
    end
end
