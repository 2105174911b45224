struct LVar
    name::Symbol
end
Base.show(io::IO, v::LVar) = print(io, '?', v.name)
const Bindings = Base.ImmutableDict{LVar,Any}

resolve(x, s) = x
resolve(v::LVar, s) = haskey(s, v) ? resolve(s[v], s) : v
reify(x, s) = (y = resolve(x, s); y isa Tuple ? map(z -> reify(z, s), y) : y)

unify(a, b, ::Nothing) = nothing
unify(a, b, s::Bindings) = bind(resolve(a, s), resolve(b, s), s)
bind(a, b, s) = a == b ? s : nothing
bind(a::LVar, b, s) = Bindings(s, a, b)
bind(a, b::LVar, s) = bind(b, a, s)
bind(a::LVar, b::LVar, s) = a === b ? s : Bindings(s, a, b)
bind(a::NTuple{N,Any}, b::NTuple{N,Any}, s) where {N} = foldl((s, (x, y)) -> unify(x, y, s), zip(a, b); init = s)

a ≡ b = s -> filter(!isnothing, Any[unify(a, b, s)])
f ∧ g = s -> collect(Iterators.flatmap(g, f(s)))
f ∨ g = s -> [f(s); g(s)]

macro fresh(vars, goal)
    names = vars isa Symbol ? [vars] : vars.args
    bindings = [:($(esc(n)) = LVar(gensym($(QuoteNode(n))))) for n in names]
    :(s -> let $(bindings...)
        $(esc(goal))(s)
    end)
end
function query(f, names::Symbol...)
    vars = LVar.(names)
    [NamedTuple{names}(reify(vars, s)) for s in f(vars...)(Bindings())]
end

list() = ()
list(x, rest...) = (x, list(rest...))
unlist(l) = l === () ? [] : [l[1]; unlist(l[2])]
append(l, r, out) = ((l ≡ ()) ∧ (r ≡ out)) ∨ @fresh (h, t, rest) (l ≡ (h, t)) ∧ (out ≡ (h, rest)) ∧ append(t, r, rest)

for (; x, y) in query((x, y) -> append(x, y, list(1, 2, 3)), :x, :y)
    println(unlist(x), " ++ ", unlist(y))
end

const PARENTS = [:abe => :homer, :homer => :bart, :homer => :lisa, :marge => :bart]
parent_of(p, c) = mapreduce(((a, b),) -> (p, c) ≡ (a, b), ∨, PARENTS)
ancestor(a, c) = parent_of(a, c) ∨ @fresh m parent_of(a, m) ∧ ancestor(m, c)
println(query(who -> ancestor(who, :bart), :who))
println(query((p, q) -> (p, 1) ≡ (q, 1), :p, :q))
