# Code as data.

export Expr, QuoteNode, LineNumberNode, GlobalRef, Meta, esc

function Expr(head::Symbol, args...)
    items = array_new(Array{Any,1}, nfields(args))
    i = 1
    while i <= nfields(args)
        array_set!(items, getfield(args, i), i)
        i += 1
    end
    return new_struct(Expr, head, items)
end

QuoteNode(value) = new_struct(QuoteNode, value)
LineNumberNode(line::Integer, file::Union{Nothing,Symbol} = nothing) = new_struct(LineNumberNode, Int(line), file)
LineNumberNode(line::Integer, file::AbstractString) = LineNumberNode(line, Symbol(file))
GlobalRef(m::Module, name::Symbol) = new_struct(GlobalRef, m, name)

"""
`esc(code)` makes code that a macro returns mean what it would in the place of the call.

Example:

    macro reset(name) :(\$(esc(name)) = 0) end
    @reset total
    total  # => 0
"""
esc(code) = Expr(:escape, code)

"`isexpr(x, head, [count])` says whether `x` is an `Expr` with that head, or one of several, and so many arguments."
isexpr(x, head::Symbol) = x isa Expr && x.head === head
isexpr(x, heads) = x isa Expr && x.head in heads
isexpr(x, heads, count::Int) = isexpr(x, heads) && length(x.args) == count

==(a::Expr, b::Expr) = a.head === b.head && isequal(a.args, b.args)
==(a::QuoteNode, b::QuoteNode) = isequal(a.value, b.value)
hash(code::Expr, h::UInt) = hash(code.args, hash(code.head, h))
hash(quoted::QuoteNode, h::UInt) = hash(quoted.value, ~h)
copy(code::Expr) = new_struct(Expr, code.head, Any[arg isa Expr ? copy(arg) : arg for arg in code.args])

"`remove_linenums!(code)` removes the line numbers from all blocks in the code."
function remove_linenums!(code)
    code isa Expr || return code
    isexpr(code, (:block, :quote)) && filter!(arg -> !(arg isa LineNumberNode), code.args)
    foreach(remove_linenums!, code.args)
    return code
end

"`isidentifier(name)` says whether a name can be a variable's."
isidentifier(name::Union{Symbol,AbstractString}) = is_identifier(Symbol(name)) && !(String(name) in ("true", "false"))

"`isoperator(name)` says whether a name is an operator."
isoperator(name::Union{Symbol,AbstractString}) = is_operator(Symbol(name))

"`isbinaryoperator(name)` says whether an operator can stand between two operands."
function isbinaryoperator(name::Symbol)
    is_only_unary = is_unary_operator(name) && operator_precedence(name) in (0, operator_precedence(:<))
    return is_operator(name) && !is_only_unary && !ispostfixoperator(name)
end

"`ispostfixoperator(name)` says whether an operator stands after its operand, as `'` does."
ispostfixoperator(name::Union{Symbol,AbstractString}) = startswith(String(name), '\'') && isoperator(name)

"`isunaryoperator(name)` says whether an operator can stand before one operand."
isunaryoperator(name::Symbol) = is_unary_operator(name)

"`operator_associativity(name)` is `:left`, `:right` or `:none`."
function operator_associativity(name::Symbol)
    (is_right_associative(name) || is_unary_operator(name) && !isbinaryoperator(name)) && return :right
    is_chained = name in (:+, :++, :*) || operator_precedence(name) in (0, operator_precedence(:<))
    return is_chained ? :none : :left
end
