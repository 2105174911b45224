# Macros that write the same code for each of `N` dimensions. A template is a function such as `d -> a_d + 1`.
# It is not called: its body is copied with the number in place of `d`, in names such as `a_d` and `a_{d-1}` too.

export @nloops, @nref, @ncall, @ncallkw, @nexprs, @nextract, @nall, @nany, @ntuple, @nif

numbered(prefix::Symbol, number::Int) = Symbol(prefix, '_', number)

function numbered(template::Expr, number::Int)
    isexpr(template, :->) && template.args[1] isa Symbol || throw(ArgumentError("expected a name or a template `d -> ...`"))
    return with_number(template.args[2], template.args[1], number)
end

with_number(code, ::Symbol, ::Int) = code

function with_number(name::Symbol, counter::Symbol, number::Int)
    name === counter && return number
    text, suffix = String(name), "_$counter"
    return endswith(text, suffix) ? Symbol(chopsuffix(text, suffix), '_', number) : name
end

function with_number(code::Expr, counter::Symbol, number::Int)
    args = Any[with_number(arg, counter, number) for arg in code.args]
    if isexpr(code, :curly, 2) && args[1] isa Symbol && endswith(String(args[1]), '_') && args[2] isa Int
        return Symbol(args[1], args[2])
    elseif code.head === :call && args[1] in (:+, :-, :*, :(==), :!=, :<, :<=, :>, :>=) && all(arg -> arg isa Int, args[2:end])
        return getglobal(Base, args[1])(args[2:end]...)
    elseif code.head === :if && args[1] isa Bool
        return args[1] ? args[2] : get(args, 3, nothing)
    end
    return Expr(code.head, args...)
end

each_numbered(template, count::Int) = Any[numbered(template, number) for number in 1:count]

"`@nloops N i ranges [before [after]] body` nests loops over `i_N` to `i_1`. `ranges` is an array or a template."
macro nloops(count::Int, counter::Symbol, ranges, parts...)
    1 <= length(parts) <= 3 || throw(ArgumentError("`@nloops` takes a body, after at most two templates"))
    code, around = parts[end], parts[1:end-1]
    for d in 1:count
        range = isexpr(ranges, :->) ? numbered(ranges, d) : Expr(:call, axes, ranges, d)
        before, after = (i <= length(around) && around[i] !== :nothing ? numbered(around[i], d) : nothing for i in 1:2)
        code = Expr(:for, Expr(:(=), numbered(counter, d), range), Expr(:block, before, code, after))
    end
    return esc(code)
end

"`@nref N A i` is `A[i_1, ..., i_N]`."
macro nref(count::Int, array, index)
    return esc(Expr(:ref, array, each_numbered(index, count)...))
end

"`@ncall N f xs... i` is `f(xs..., i_1, ..., i_N)`."
macro ncall(count::Int, f, args...)
    return esc(Expr(:call, f, args[1:end-1]..., each_numbered(args[end], count)...))
end

"`@ncallkw N f kw xs... i` is `f(xs..., i_1, ..., i_N; kw...)`."
macro ncallkw(count::Int, f, keywords, args...)
    parameters = Expr(:parameters, Expr(:..., keywords))
    return esc(Expr(:call, f, parameters, args[1:end-1]..., each_numbered(args[end], count)...))
end

"`@nexprs N template` runs the template for each number."
macro nexprs(count::Int, template::Expr)
    return esc(Expr(:block, each_numbered(template, count)...))
end

"`@nextract N x source` assigns `x_1` to `x_N`, from the items of a collection or from a template."
macro nextract(count::Int, prefix::Symbol, source)
    item(d) = isexpr(source, :->) ? numbered(source, d) : Expr(:ref, source, d)
    return esc(Expr(:block, (Expr(:(=), numbered(prefix, d), item(d)) for d in 1:count)...))
end

"`@nall N template` says whether the template holds for each number."
macro nall(count::Int, template::Expr)
    return esc(Expr(:&&, each_numbered(template, count)...))
end

"`@nany N template` says whether the template holds for some number."
macro nany(count::Int, template::Expr)
    return esc(Expr(:||, each_numbered(template, count)...))
end

"`@ntuple N x` is `(x_1, ..., x_N)`."
macro ntuple(count::Int, template)
    return esc(Expr(:tuple, each_numbered(template, count)...))
end

"`@nif N condition action [otherwise]` runs the action for the first number below `N` whose condition holds, or else for `N`."
macro nif(count::Int, condition::Expr, action::Expr, otherwise::Expr = action)
    code = numbered(otherwise, count)
    for d in count-1:-1:1
        code = Expr(:if, numbered(condition, d), numbered(action, d), code)
    end
    return esc(code)
end
