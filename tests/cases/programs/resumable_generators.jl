# Turns a function with `@yield` in it into an iterator, by jumping back to where it left off.
walk(f, x) = x isa Expr ? f(Expr(x.head, (walk(f, a) for a in x.args)...)) : f(x)

macro resumable(locals, def)
    call, body = def.args
    name, params = call.args[1], call.args[2:end]
    variables = Symbol[params; locals.args]
    T = Symbol(uppercasefirst(string(name)), :State)
    labels = Symbol[]
    body = walk(body) do x
        x isa Symbol && x in variables && return :(self.$x)
        Meta.isexpr(x, :macrocall) && x.args[1] == Symbol("@yield") || return x
        label = push!(labels, Symbol(:resume, length(labels) + 1))[end]
        quote
            return $(x.args[end]), $(length(labels))
            @label $label
        end
    end
    esc(quote
        mutable struct $T
            $(variables...)
            $T($(params...)) = new($(params...))
        end
        $name(args...) = $T(args...)
        Base.IteratorSize(::Type{$T}) = Base.SizeUnknown()
        function Base.iterate(self::$T, at = 0)
            $((:(at == $i && @goto $label) for (i, label) in enumerate(labels))...)
            $body
            nothing
        end
    end)
end

@resumable (a, b) function fibonacci(limit)
    a, b = 0, 1
    while a < limit
        @yield a
        a, b = b, a + b
    end
    @yield :done
end

@resumable () function hailstone(n)
    while n != 1
        @yield n
        if iseven(n)
            n ÷= 2
        else
            @yield "odd"
            n = 3n + 1
        end
    end
end

println(collect(fibonacci(60)))
println(join(hailstone(6), " → "))
