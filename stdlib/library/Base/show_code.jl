# Writing an `Expr` as source code.

# Where code is being written. An operator that binds no more tightly than `precedence` needs parentheses there.
struct CodePlace{T<:IO}
    io::T
    indent::Int
    precedence::Int
end

# The precedence of a place where code stands alone.
const STATEMENT = -1

# Each level of nesting adds four.
const DEEPEST_INDENT = 8000

within(place::CodePlace, precedence::Int) = CodePlace(place.io, place.indent, precedence)
deeper(place::CodePlace) = CodePlace(place.io, place.indent + 4, place.precedence)

string_of_code(code) = sprint(io -> show_code(CodePlace(io, 0, STATEMENT), code))

print(io::IO, code::Union{Expr,QuoteNode,GlobalRef}) = show_code(CodePlace(io, 0, STATEMENT), code)
function show(io::IO, code::Union{Expr,QuoteNode,GlobalRef})
    isexpr(code, (:quote, :$)) ? print(io, ":(", constructor_text(code), ')') : show_quoted(CodePlace(io, 0, STATEMENT), code)
end
show(io::IO, line::LineNumberNode) = print(io, ":(", line, ')')
print(io::IO, line::LineNumberNode) = print(io, "#= ", line.file === nothing ? "line " : "$(line.file):", line.line, " =#")

function show_quoted(place::CodePlace, code)
    code isa Symbol && return show(place.io, code)
    isexpr(code, :block) && return (show_block(place, "quote", code); print(place.io, "end"))
    write_code(CodePlace(place.io, place.indent + 2, STATEMENT), ":(", code, ")")
end

# Writes strings as they are, and all else as code. A string in the code is passed as `Some(string)`.
function write_code(place::CodePlace, parts...)
    for part in parts
        part isa String ? print(place.io, part) : show_code(place, part isa Some ? part.value : part)
    end
end

show_code(place::CodePlace, value) = show(place.io, value)
show_code(place::CodePlace, line::LineNumberNode) = print(place.io, line)
function show_code(place::CodePlace, z::Complex)
    needs_parentheses = place.precedence >= operator_precedence(:+)
    print(place.io, needs_parentheses ? "(" : "", repr(z), needs_parentheses ? ")" : "")
end
function show_code(place::CodePlace, name::GlobalRef)
    print(place.io, name.mod, '.')
    show_code(place, is_operator(name.name) ? QuoteNode(name.name) : name.name)
end
function show_code(place::CodePlace, name::Symbol)
    is_plain = is_identifier(name) || is_operator(name) || startswith(String(name), '@')
    is_plain ? print(place.io, name) : print(place.io, "var", repr(String(name)))
end
function show_code(place::CodePlace, quoted::QuoteNode)
    quoted.value isa Symbol ? show(place.io, quoted.value) : print(place.io, "\$(QuoteNode(", repr(quoted.value), "))")
end
function show_code(place::CodePlace, code::Expr)
    place.indent > DEEPEST_INDENT && throw(ArgumentError("this expression contains itself, or is nested too deep to show"))
    precedence = binary_precedence(code)
    if 0 < precedence <= place.precedence
        return write_code(within(place, 0), "(", code, ")")
    end
    isexpr(code, :macrocall) && length(code.args) >= 2 && return show_macro_call(place, code.args)
    shown = precedence > 0 ? show_operation(within(place, precedence), code) : show_form(within(place, 0), code)
    shown === false && print(place.io, constructor_text(code))
end

constructor_text(code::Expr) = string("\$(Expr(", join(map(repr, Any[code.head, code.args...]), ", "), "))")

function show_list(place::CodePlace, items, separator::String)
    for (i, item) in enumerate(items)
        i > 1 && print(place.io, separator)
        if isexpr(item, :kw, 2)
            write_code(deeper(place), item.args[1], " = ", Some(item.args[2]))
        else
            show_operand(deeper(place), item, !isexpr(item, :->))
        end
    end
end

# Keywords come first in the tree, and last in the text.
function show_bracketed(place::CodePlace, opening::String, items, closing::String, separator::String = ", ")
    has_keywords = !isempty(items) && isexpr(items[1], :parameters)
    print(place.io, opening)
    show_list(within(place, 0), has_keywords ? items[2:end] : items, separator)
    has_keywords && show_bracketed(place, "; ", items[1].args, "")
    print(place.io, closing)
end

operator_of(name::Symbol) = name
operator_of(name::GlobalRef) = name.name
is_operator_name(x) = x isa Symbol && is_operator(x)
is_unary_call(x) = isexpr(x, :call, 2) && x.args[1] isa Symbol && is_unary_operator(x.args[1])
is_leaf_code(x) = !(x isa Expr) && !is_operator_name(x)

# The precedence with which code is written between its operands, or 0.
function binary_precedence(code::Expr)
    head, args = code.head, code.args
    if head === :call && length(args) >= 3 && args[1] isa Union{Symbol,GlobalRef}
        operator = operator_of(args[1])
        fits = length(args) == 3 || operator in (:+, :*, :++) || operator === :(:) && length(args) == 4
        return fits && !any(arg -> isexpr(arg, (:..., :kw, :parameters)), args) ? operator_precedence(operator) : 0
    end
    head === :comparison && return operator_precedence(:<)
    head === :where && return operator_precedence(:(=))
    head === :-> && return operator_precedence(:(=))
    return length(args) == 2 && head !== :. && head !== :(::) && head !== :$ ? operator_precedence(head) : 0
end

function show_operation(place::CodePlace, code::Expr)
    head, args = code.head, code.args
    head === :comparison && return show_list(place, args, " ")
    head === :-> && return write_code(deeper(within(place, 0)), args[1], "->", Some(args[2]))
    if head === :where
        write_code(place, args[1], " where ")
        return length(args) == 2 ? show_code(place, args[2]) : show_bracketed(place, "{", args[2:end], "}")
    end
    operator, operands = head === :call ? (operator_of(args[1]), args[2:end]) : (head, args)
    if operator === :* && length(operands) == 2 && operands[1] isa Union{Int,IEEEFloat} && operands[2] isa Symbol &&
       !startswith(String(operands[2]), ('e', 'E', 'f')) &&
       !(operands[1] === 0 && startswith(String(operands[2]), ('x', 'o', 'b')))
        return write_code(place, operands[1], operands[2])
    end
    for (i, operand) in enumerate(operands)
        i > 1 && print(place.io, operator === :(:) ? ":" : " $operator ")
        is_signed = is_unary_call(operand) || operand isa Real && operand < 0
        enclose = is_operator_name(operand) && head === :call || i == 1 && is_signed && place.precedence >= operator_precedence(:^)
        show_operand(deeper(place), operand, !enclose)
    end
end

function show_operand(place::CodePlace, code, is_bare::Bool)
    is_bare ? show_code(place, code) : write_code(within(place, 0), "(", Some(code), ")")
end

show_callee(place::CodePlace, f) = show_operand(place, f, is_leaf_code(f) && !(f isa Function) || isexpr(f, (:., :curly, :$, :escape)))

# Gives `false` if the code has no syntax.
function show_form(place::CodePlace, code::Expr)
    head, args, io = code.head, code.args, place.io
    count, rest = length(args), args[2:end]
    head === :tuple && return show_tuple(place, args)
    head === :vect && return show_bracketed(place, "[", args, "]")
    head === :braces && return show_bracketed(place, "{", args, "}")
    head === :hcat && return show_bracketed(place, "[", args, "]", " ")
    head === :vcat && return show_bracketed(place, "[", args, count == 1 ? ";]" : "]", "; ")
    head === :bracescat && return show_bracketed(place, "{", args, "}", "; ")
    head === :row && return show_list(place, args, " ")
    head === :ncat && count > 0 && return show_bracketed(place, "[", rest, (count == 2 ? ";"^args[1] : "") * "]", ";"^args[1] * " ")
    head === :nrow && count > 0 && return show_list(place, rest, ";"^args[1] * " ")
    head === :string && return show_interpolation(place, args)
    head in (:break, :continue) && return print(io, head)
    count == 0 && return show_statement(place, code)

    if is_unary_call(code) && !isexpr(args[2], :...)
        print(io, args[1])
        is_leaf_code(args[2]) && !(args[2] isa Complex) && !startswith(String(args[1]), '.') && return show_code(place, args[2])
        is_enclosed = args[2] isa Complex || isexpr(args[2], :(::))
        return write_code(within(place, is_enclosed ? 0 : operator_precedence(args[1])), "(", args[2], ")")
    end
    if head === :call && is_operator_name(args[1]) && (count != 2 || is_unary_operator(args[1]))
        return show_bracketed(place, String(args[1]) * "(", rest, ")")
    end
    head === :call && return (show_callee(place, args[1]); show_bracketed(place, "(", rest, ")"))
    head === :ref && return (show_callee(place, args[1]); show_bracketed(place, "[", rest, "]"))
    head === :curly && return (show_callee(place, args[1]); show_bracketed(place, "{", rest, "}"))
    head === :typed_hcat && return write_code(place, args[1], Expr(:hcat, rest...))
    head === :typed_vcat && return write_code(place, args[1], Expr(:vcat, rest...))
    head === :typed_comprehension && return write_code(place, args[1], Expr(:comprehension, rest...))
    head === :comprehension && return (print(io, '['); show_generator(place, args[1]); print(io, ']'))
    head in (:generator, :flatten) && return (print(io, '('); show_generator(place, code); print(io, ')'))
    head === :. && count == 2 && return show_dot(place, args[1], args[2])
    head === :(::) && count == 2 && return show_list(within(place, operator_precedence(head)), args, "::")
    if count == 1
        head in (:(::), :<:, :>:, :&) && return write_code(within(place, operator_precedence(:(::))), String(head), Some(args[1]))
        head === :... && return write_code(place, Some(args[1]), "...")
        head === Symbol("'") && return (show_operand(place, args[1], is_leaf_code(args[1])); print(io, head))
        head === :$ && return (print(io, head); show_operand(place, args[1], is_leaf_code(args[1])))
        head === :quote && return show_quoted(place, args[1])
    end
    return show_statement(place, code)
end

function show_tuple(place::CodePlace, items)
    positional = length(items) - (!isempty(items) && isexpr(items[1], :parameters))
    if positional == 1 && length(items) == 2
        show_bracketed(place, "(", items[2:2], ",")
        return show_bracketed(place, "; ", items[1].args, ")")
    end
    show_bracketed(place, "(", items, length(items) == 1 && positional == 1 ? ",)" : ")")
end

function show_dot(place::CodePlace, owner, member)
    show_operand(place, owner, is_leaf_code(owner) || isexpr(owner, :.))
    print(place.io, '.')
    isexpr(member, :tuple) && return show_bracketed(place, "(", member.args, ")")
    name = member isa QuoteNode ? member.value : member
    name isa Symbol && !is_operator(name) ? show_code(place, name) : show_code(place, member)
end

function show_interpolation(place::CodePlace, parts)
    print(place.io, '"')
    for part in parts
        part isa String ? print(place.io, text_escape(part, "\"\$")) : write_code(place, "\$(", part, ")")
    end
    print(place.io, '"')
end

function show_generator(place::CodePlace, code)
    loops = String[]
    while isexpr(code, :flatten)
        push!(loops, generator_loop(code.args[1]))
        code = code.args[1].args[1]
    end
    isexpr(code, :generator) || return show_code(place, code)
    write_code(place, Some(code.args[1]), loops..., generator_loop(code))
end

function generator_loop(generator::Expr)
    filtered = isexpr(generator.args[2], :filter)
    ranges = (filtered ? generator.args[2] : generator).args[2:end]
    condition = filtered ? " if " * string_of_code(generator.args[2].args[1]) : ""
    return string(" for ", join(map(string_of_code, ranges), ", "), condition)
end

function show_macro_call(place::CodePlace, args)
    name, operands = string_of_code(args[1]), args[3:end]
    name == "@cmd" && length(operands) == 1 && return print(place.io, '`', operands[1], '`')
    if endswith(name, "_str") && !isempty(operands) && all(operand -> operand isa String, operands)
        return print(place.io, replace(chopsuffix(name, "_str"), '@' => ""), '"', operands[1], '"', operands[2:end]...)
    end
    args[2] isa LineNumberNode && print(place.io, args[2], ' ')
    print(place.io, name)
    place.precedence == STATEMENT || return show_bracketed(place, "(", operands, ")")
    foreach(operand -> write_code(deeper(within(place, 0)), " ", Some(operand)), operands)
end

# Writes the opening and the statements, and indents for the word that closes the block.
function show_block(place::CodePlace, opening::String, body)
    inner = CodePlace(place.io, place.indent + 4, STATEMENT)
    print(place.io, opening)
    for statement in (isexpr(body, :block) ? body.args : Any[body])
        write_code(inner, "\n", " "^inner.indent, Some(statement))
    end
    print(place.io, '\n', " "^place.indent)
end

function show_statement(place::CodePlace, code::Expr)
    head, args, io = code.head, code.args, place.io
    count = length(args)
    head === :return && count == 1 && return args[1] === nothing ? print(io, "return") : write_code(place, "return ", Some(args[1]))
    head in (:const, :global, :local, :export, :public) && return show_bracketed(place, "$head ", args, "")
    head in (:using, :import) && return print(io, head, ' ', join(map(import_text, args), ", "))
    head === :primitive && count == 2 && return write_code(place, "primitive type ", args[1], " ", args[2], " end")
    head === :abstract && return write_code(place, "abstract type ", args[1], " end")
    head in (:function, :macro) && count == 1 && return write_code(place, "$head ", args[1], " end")

    if head === :block
        show_block(place, "begin", code)
    elseif head === :function && count == 2 && isexpr(args[1], :call) && is_operator_name(args[1].args[1])
        show_bracketed(place, "function $(args[1].args[1])(", args[1].args[2:end], ")")
        show_block(place, "", args[2])
    elseif head in (:for, :while, :let, :function, :macro) && count == 2
        print(io, head, isexpr(args[1], :block, 0) ? "" : " ")
        show_list(place, isexpr(args[1], :block) && head !== :while ? args[1].args : args[1:1], ", ")
        show_block(place, "", args[2])
    elseif head in (:if, :elseif) && count >= 2
        condition = head === :elseif && isexpr(args[1], :block) ? args[1].args : args[1:1]
        print(io, head, ' ')
        show_list(place, condition, " ")
        show_block(place, "", args[2])
        count == 3 && isexpr(args[3], :elseif) && return show_statement(place, args[3])
        count == 3 && show_block(place, "else", args[3])
    elseif head === :try && count >= 3
        show_block(place, "try", args[1])
        args[3] === false || show_block(place, args[2] === false ? "catch" : "catch $(args[2])", args[3])
        count >= 5 && show_block(place, "else", args[5])
        count >= 4 && args[4] !== false && show_block(place, "finally", args[4])
    elseif head === :do && count == 2
        write_code(place, args[1], " do ")
        show_list(place, args[2].args[1].args, ", ")
        show_block(place, "", args[2].args[2])
    elseif head === :struct && count == 3
        write_code(place, args[1] ? "mutable struct " : "struct ", args[2])
        show_block(place, "", args[3])
    elseif head === :module && count == 3
        show_block(place, "$(args[1] ? "module" : "baremodule") $(args[2])", args[3])
    else
        return false
    end
    print(io, "end")
end

function import_text(path)
    isexpr(path, :as) && return "$(import_text(path.args[1])) as $(path.args[2])"
    isexpr(path, :(:)) && return string(import_text(path.args[1]), ": ", join(map(import_text, path.args[2:end]), ", "))
    isexpr(path, :.) || return string(path)
    return string("."^count(==(:.), path.args), join(filter(!=(:.), path.args), '.'))
end
