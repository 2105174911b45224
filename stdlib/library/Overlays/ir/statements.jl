# Reading and editing the statements of an IR. The IR itself is the compiler's, and lies behind a handle.

export IR, Variable, Statement, xcall, hookcall, iscall, isblock, exprtype, returntype, uses, varname
export callsites, isused, insertafter!, inherit!, slot!, sourcefile, signature

"""
The code of a method, in SSA form with block arguments. `IR()` is empty. Iterating gives a `(variable, statement)` pair
for each statement that was there at the start, and has not been deleted since.
"""
struct IR
    handle::Handle
end

IR() = ir_new()

"Names the result of a statement, or an argument of a block."
struct Variable
    id::Int
end

"What `ir[v]` gives: the `expr`, its inferred `type` (`Any` if there is none), and its source `line` (0 if none)."
struct Statement
    expr::Any
    type::Type
    line::Int
end

"`xcall(f, args...)` is a statement that calls `f`. An argument may be another such statement."
xcall(f, args...) = Expr(:call, f, args...)

"`hookcall(f, args...)` is a statement that calls `f(o, args...)` as a hook of the overlay `o` that inserts it."
hookcall(f, args...) = Expr(:hookcall, f, args...)

"`iscall(st)` says whether a statement is a call, and `iscall(st, f)` whether it is one of the constant `f`."
iscall(st::Statement) = iscall(st.expr)
iscall(st::Statement, f) = iscall(st.expr, f)
iscall(expr) = expr isa Expr && expr.head === :call
iscall(expr, f) = iscall(expr) && expr.args[1] === f

"`callsites(ir, f)` lists the variables of the statements for which `iscall(st, f)` is true."
callsites(ir::IR, f) = ir_call_sites(ir, f)

"`isblock(ir)` says whether the IR is the body of a `@with` or other top-level code, and not that of a method."
isblock(ir::IR) = ir_origin(ir)[3]::Bool

"`sourcefile(ir)` is the name of the file that the code comes from, or an empty string."
sourcefile(ir::IR) = ir_file(ir)

"`signature(ir)` is the tuple type of the method that the code comes from, with the function first, or `nothing`."
signature(ir::IR) = (found = ir_signature(ir); found === nothing ? nothing : found[1]::Type)

Base.nameof(ir::IR) = ir_origin(ir)[1]::Symbol
Base.parentmodule(ir::IR) = ir_origin(ir)[2]::Module
Base.copy(ir::IR) = ir_copy(ir)

Base.keys(ir::IR) = ir_statements(ir)
Base.length(ir::IR) = length(keys(ir))
Base.haskey(ir::IR, v::Variable) = ir_has(ir, v)
Base.getindex(ir::IR, v::Variable) = ir_get(ir, v)
Base.eltype(::Type{IR}) = Tuple{Variable,Statement}
Base.iterate(ir::IR) = ir_next(ir, ir_statements(ir), 1)
Base.iterate(ir::IR, state::Tuple) = ir_next(ir, state[1], state[2])

"`exprtype(ir, operand)` is the type of a constant, or what is known about that of a variable."
exprtype(ir::IR, v::Variable) = ir_type(ir, v)
exprtype(::IR, quoted::QuoteNode) = typeof(quoted.value)
exprtype(::IR, constant) = typeof(constant)

"`returntype(ir)` is the inferred type of the result, or `Any` for IR that has not been inferred."
returntype(ir::IR) = ir_result_type(ir)

"`uses(ir, v)` lists the statements that have `v` as an operand. Branches and returns are not among them."
uses(ir::IR, v::Variable) = ir_uses(ir, v)

"`isused(ir, v)` says whether any statement, branch or return has `v` as an operand."
isused(ir::IR, v::Variable) = ir_is_used(ir, v)

"`varname(ir, v)` is the name of the source variable that `v` is assigned to, or `nothing`."
varname(ir::IR, v::Variable) = ir_name(ir, v)

Base.setindex!(ir::IR, x, v::Variable) = (ir_set!(ir, v, x); ir)
Base.insert!(ir::IR, v::Variable, x) = ir_insert!(ir, v, false, x)
Base.delete!(ir::IR, v::Variable) = (ir_delete!(ir, v); ir)
Base.replace!(ir::IR, change::Pair{Variable}) = (ir_replace!(ir, change.first, change.second); ir)

"`insertafter!(ir, v, x)` puts a statement after `v`, and returns its variable. After a block's argument, it comes first."
insertafter!(ir::IR, v::Variable, x) = ir_insert!(ir, v, true, x)

"`inherit!(ir, v, from)` gives `v` the source line, the name and the type of another variable, and returns `v`."
inherit!(ir::IR, v::Variable, from::Variable) = (ir_inherit!(ir, v, from); v)

"`slot!(ir)` adds a variable of the frame, and returns its number for `Expr(:load, n)` and `Expr(:store, n, x)`."
slot!(ir::IR) = ir_add_slot!(ir)
