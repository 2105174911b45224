function split_definition(def)
    signature, body = def.args
    wheres = []
    while Meta.isexpr(signature, :where)
        append!(wheres, signature.args[2:end])
        signature = signature.args[1]
    end
    argname(a) = a isa Symbol ? a : argname(a.args[1])
    (; name = signature.args[1], args = signature.args[2:end], names = argname.(signature.args[2:end]), wheres, body)
end

macro memoize(def)
    (; name, args, names, wheres, body) = split_definition(def)
    cache = gensym(:cache)
    esc(quote
        const $cache = Dict{Tuple,Any}()
        function $name($(args...)) where {$(wheres...)}
            get!($cache, ($(names...),)) do
                $body
            end
        end
        cache_of(::typeof($name)) = $cache
    end)
end

const DEPTH = Ref(0)
macro traced(def)
    parts = split_definition(def)
    label = string(parts.name)
    def.args[2] = quote
        println("  "^$DEPTH[], $label, ($(parts.names...),))
        $DEPTH[] += 1
        try
            $(parts.body)
        finally
            $DEPTH[] -= 1
        end
    end
    esc(def)
end

@memoize function paths(r::T, c::T) where {T<:Integer}
    (r == 0 || c == 0) && return one(T)
    paths(r - 1, c) + paths(r, c - 1)
end
@memoize collatz(n, steps = 0) = n == 1 ? steps : collatz(iseven(n) ? n ÷ 2 : 3n + 1, steps + 1)
@traced function ackermann(m, n)
    m == 0 && return n + 1
    ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1))
end

println(paths(16, 16), " ", length(cache_of(paths)), " ", collatz(27), " ", length(cache_of(collatz)))
println(ackermann(1, 2), " ", DEPTH[])

postwalk(f, x) = f(x isa Expr ? Expr(x.head, map(a -> postwalk(f, a), x.args)...) : x)
macro exact(ex)
    esc(postwalk(x -> x isa AbstractFloat ? rationalize(x) : x === :/ ? :(//) : x, ex))
end
macro pipe(first, steps...)
    esc(foldl((acc, step) -> step isa Symbol ? :($step($acc)) : postwalk(x -> x === :_ ? acc : x, step), steps; init = first))
end
println(@exact(0.1 + 0.2 == 0.3), " ", @exact 1 / 3 + 0.25)
println(@pipe 1:10 filter(isodd, _) map(abs2, _) sum string(_; base = 2))
