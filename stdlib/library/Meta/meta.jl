# Tools for code that works on code.

export isexpr, isidentifier, isoperator, isbinaryoperator, isunaryoperator, ispostfixoperator, quot, show_sexpr, @dump

"`Meta.quot(code)` is code that evaluates to `code`."
quot(code) = Expr(:quote, code)

"`Meta.show_sexpr([io,] code)` writes code as nested tuples, each with its head first."
show_sexpr(code) = show_sexpr(stdout, code)
show_sexpr(io::IO, code, indent::Int = 0) = show(io, code)

function show_sexpr(io::IO, code::QuoteNode, indent::Int = 0)
    print(io, "(:quote, #QuoteNode\n", " "^(indent + 2))
    show_sexpr(io, code.value, indent + 2)
    print(io, '\n', " "^indent, ')')
end

function show_sexpr(io::IO, code::Expr, indent::Int = 0)
    is_block = code.head === :block
    print(io, '(', repr(code.head))
    for arg in code.args
        print(io, is_block ? ",\n" * " "^(indent + 2) : ", ")
        show_sexpr(io, arg, indent + 2)
    end
    print(io, isempty(code.args) ? "," : is_block ? "\n" * " "^indent : "", ')')
end

"`Meta.@dump code` shows the tree of the code."
macro dump(code)
    return :(dump($(QuoteNode(code))))
end
