# Looking at the code of methods. Inside a `@with`, it is the code as that overlay changes it.

export code_lowered, code_typed, code_native, @code_lowered, @code_typed, @code_native

call_type(f, types::Type{<:Tuple}) = call_type(f, type_parameters(types))
call_type(f, types::Union{Tuple,AbstractVector}) = Tuple{argument_type(f),types...}

"""
`code_lowered(f, types)` is a vector of the IR of each method of `f` that fits these argument types. With
`recursive = true` it goes on with each method outside the library that these can reach.
`code_lowered(Tuple{F,types...})` takes the type of the function, which a closure or a constructor may need.
`code_lowered(f)` has all the methods of `f`.
"""
code_lowered(f::Function) = Vector{IR}(lowered_methods(f))
code_lowered(f, types; options...) = code_lowered(call_type(f, types); options...)

function code_lowered(call::Type{<:Tuple}; recursive::Bool = false)
    return Vector{IR}(recursive ? reachable_code(call) : lowered_code(call))
end

"""
`code_typed(f, types)` is like `code_lowered`, with the inferred types. `optimize = true` shows the optimizer's output.
`inline = true` gives that as IR which can be edited and run, with an argument for each of the call's.
"""
code_typed(f, types; options...) = code_typed(call_type(f, types); options...)

function code_typed(call::Type{<:Tuple}; optimize::Bool = false, inline::Bool = false)
    inline || return Vector{IR}(optimize ? optimized_code(call) : typed_code(call))
    ir = inlined_code(call)
    return ir === nothing ? IR[] : IR[ir]
end

"`code_native([io,] f, types)` prints the machine code for these argument types."
code_native(io::IO, f, types) = foreach(text -> println(io, chomp(text)), machine_code(call_type(f, types)))
code_native(f, types) = code_native(stdout, f, types)

"`@code_lowered f(args...)` is the lowered IR of the method that this call would run. See `code_lowered` for the options."
macro code_lowered(options_and_call...)
    return inspection("@code_lowered", code_lowered, options_and_call)
end

"`@code_typed f(args...)` is the typed IR of the method that this call would run. See `code_typed` for the options."
macro code_typed(options_and_call...)
    return inspection("@code_typed", code_typed, options_and_call)
end

"`@code_native f(args...)` prints the machine code that this call would run."
macro code_native(options_and_call...)
    return inspection("@code_native", code_native, options_and_call)
end

function inspection(name::String, inspector, options_and_call::Tuple)
    isempty(options_and_call) && throw(ArgumentError("`$name` must be followed by a call"))
    f, _, args = call_parts(name, inspected_call(options_and_call[end]))
    options = map(options_and_call[1:end-1]) do option
        isexpr(option, :(=), 2) || throw(ArgumentError("the options of `$name` are written `name=value`"))
        Expr(:kw, option.args...)
    end
    return esc(Expr(:call, inspect_call, inspector, f, args..., options...))
end

# The call that any syntax stands for, with arguments that can be evaluated by themselves.
function inspected_call(code)
    code isa Expr || return code
    (; head, args) = code
    head === :ref && return Expr(:call, getindex, with_indices(tuple, code))
    head === :(=) && isexpr(args[1], :ref) &&
        return Expr(:call, setindex!, with_indices(:((a, indices...) -> (a, $(args[2]), indices...)), args[1]))
    head === :(=) && isexpr(args[1], :.) && return Expr(:call, setproperty!, args[1].args..., args[2])
    head === :macrocall && return Expr(:call, args[1], QuoteNode(args[2]), Main, map(QuoteNode, args[3:end])...)
    if head === :do && isexpr(args[1], :call)
        f, keywords, positional = call_parts("do", args[1])
        return Expr(:call, f, keywords..., args[2], positional...)
    end
    is_flat = head in (:vect, :hcat, :vcat, :string) && !any(arg -> isexpr(arg, (:row, :parameters)), args)
    return is_flat ? Expr(:call, getglobal(Base, head), args...) : as_call(code)
end

# Splats what `arrange` makes of a collection and its indices, in which `end` keeps its meaning.
with_indices(arrange, indexing::Expr) =
    Expr(:..., Expr(:ref, Expr(:call, Base.Viewing, arrange, indexing.args[1]), indexing.args[2:end]...))

# The call that indexing, an adjoint or reading a field stands for.
function as_call(code)
    isexpr(code, Symbol("'")) && return Expr(:call, adjoint, code.args[1])
    isexpr(code, :ref) && return Expr(:call, getindex, code.args...)
    isexpr(code, :., 2) && code.args[2] isa QuoteNode && return Expr(:call, getproperty, code.args...)
    return code
end

function inspect_call(inspector, f, args...; options...)
    applicable(f, args...) || throw(MethodError(f, args))
    found = inspector(f, map(argument_type, args); options...)
    found === nothing && return nothing
    isempty(found) && throw(ArgumentError("this method of `$f` is written in Rust, so it has no IR"))
    return get(options, :recursive, false) ? found : found[1]
end
