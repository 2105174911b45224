# Writing code as source text: the place that it is written in, its leaves, and the choice of a form by its head.

# Where code is being written.
struct CodePlace{T<:IO}
    io::T
    indent::Int
    # An operator that binds no more tightly than this needs parentheses here.
    precedence::Int
    # How many quotes around the code are still open. A `$` may stand only where the reader won't evaluate it.
    quotes::Int
    # `show` writes code that reads back as the same tree, so it spells no `$` and no inner quote.
    is_exact::Bool
    # `begin` means the first index here.
    is_index::Bool
end

# The precedence of a place where code stands alone.
const STATEMENT = -1

const INDENT_WIDTH = 4
const DEEPEST_INDENT = 8000

CodePlace(io::IO, is_exact::Bool) = CodePlace(io, 0, STATEMENT, 0, is_exact, false)

function moved(place::CodePlace; indent::Int = place.indent, precedence::Int = place.precedence,
               quotes::Int = place.quotes, is_index::Bool = place.is_index)
    return CodePlace(place.io, indent, precedence, quotes, place.is_exact, is_index)
end

within(place::CodePlace, precedence::Int) = moved(place; precedence)
deeper(place::CodePlace) = moved(place; indent = place.indent + INDENT_WIDTH)

string_of_code(code) = sprint(io -> show_code(CodePlace(io, false), code))

print(io::IO, code::Union{Expr,QuoteNode,GlobalRef,LineNumberNode}) = show_code(CodePlace(io, false), code)
show(io::IO, code::Union{Expr,QuoteNode,GlobalRef,LineNumberNode}) = show_quoted(CodePlace(io, true), code)

"`Base.show_unquoted(io, code, [indent, precedence])` writes code as it would stand within other code."
function show_unquoted(io::IO, code, indent::Int = 0, precedence::Int = STATEMENT)
    return show_code(moved(CodePlace(io, true); indent, precedence), code)
end

function show_quoted(place::CodePlace, code)
    code isa Symbol && return show(place.io, code)
    inner = moved(place; precedence = STATEMENT, quotes = place.quotes + !place.is_exact, is_index = false)
    isexpr(code, :block) && return show_closed_block(inner, "quote", code)
    write_code(moved(inner; indent = place.indent + 2), ":(", Some(code), ")")
end

# Writes strings as they are, and all else as code. What may be a string in the code is passed as `Some(code)`.
function write_code(place::CodePlace, parts...)
    for part in parts
        part isa String ? print(place.io, part) : show_code(place, part isa Some ? part.value : part)
    end
end

# Calls `write` between parentheses, if they are needed.
function parenthesized(write, place::CodePlace, is_needed::Bool)
    is_needed && print(place.io, '(')
    write()
    is_needed && print(place.io, ')')
    return nothing
end

# Whether a symbol reads back as itself without `var"..."`.
is_plain_name(name::Symbol) = isidentifier(name) || is_operator(name) && !is_syntactic_operator(name)
is_operator_name(x) = x isa Symbol && is_operator(x)
is_quoted(x) = x isa QuoteNode || isexpr(x, (:quote, :inert), 1)
unquoted(x) = x isa QuoteNode ? x.value : x.args[1]

function show_name(io::IO, name::Symbol)
    is_plain_name(name) ? print(io, name) : print(io, "var", repr(String(name)))
end

# For the places where a name may be a macro's.
function show_name_or_macro(io::IO, name::Symbol)
    text = String(name)
    startswith(text, '@') || return show_name(io, name)
    print(io, '@')
    show_name(io, Symbol(chop(text; head = 1, tail = 0)))
end

show_code(place::CodePlace, value) = show(place.io, value)
show_code(place::CodePlace, name::Symbol) = show_name(place.io, name)
show_code(place::CodePlace, line::LineNumberNode) = show_line_number(place.io, line.line, line.file)
show_code(place::CodePlace, name::GlobalRef) = show_global(show_name, place.io, name)

function show_code(place::CodePlace, z::Complex)
    parenthesized(() -> show(place.io, z), place, place.precedence >= operator_precedence(:+))
end

function show_code(place::CodePlace, quoted::QuoteNode)
    quoted.value isa Symbol && return show(place.io, quoted.value)
    print(place.io, "\$(QuoteNode(")
    show(place.io, quoted.value)
    print(place.io, "))")
end

function show_code(place::CodePlace, code::Expr)
    if place.indent > DEEPEST_INDENT
        throw(ArgumentError("this expression contains itself, or is nested too deep to show"))
    end
    for show_form in (show_operation, show_brackets, show_statement)
        show_form(place, code.head, code.args) === false || return nothing
    end
    show_constructor(place.io, code)
end

# Code that has no syntax is written as the call that makes it.
function show_constructor(io::IO, code::Expr)
    print(io, "\$(Expr(")
    show(io, code.head)
    for arg in code.args
        print(io, ", ")
        show(io, arg)
    end
    print(io, "))")
end

function show_line_number(io::IO, line, file = nothing)
    file === nothing ? print(io, "#= line ", line, " =#") : print(io, "#= ", file, ':', line, " =#")
end

function show_global(show_last, io::IO, name::GlobalRef)
    print(io, name.mod, '.')
    is_word = isidentifier(name.name) || startswith(String(name.name), '@')
    is_word ? show_last(io, name.name) : show_quoted_name(io, name.name)
end

# The `:+` of `Base.:+`.
function show_quoted_name(io::IO, name::Symbol)
    is_enclosed = !is_operator(name) || needs_parentheses_in_quote(name)
    print(io, is_enclosed ? ":(" : ":")
    show_name(io, name)
    is_enclosed && print(io, ')')
    return nothing
end

needs_parentheses_in_quote(operator::Symbol) = String(operator) in (":", "::", ":=", "=", "==", "===", "=>")

function show(io::IO, name::Symbol)
    is_quotable = isidentifier(name) || is_operator(name) && !ispostfixoperator(name)
    is_quotable || return print(io, "Symbol(", repr(String(name)), ')')
    needs_parentheses_in_quote(name) ? print(io, ":(", name, ')') : print(io, ':', name)
end

# `takes_keywords` says that `name = value` reads as a keyword here. Operators that are `operands` are enclosed.
function show_list(place::CodePlace, items, separator::String; operands::Bool = false, takes_keywords::Bool = false)
    inner = deeper(place)
    for (i, item) in enumerate(items)
        i > 1 && print(place.io, separator)
        is_enclosed = operands && is_operator_name(item) && is_plain_name(item) ||
                      i == 1 && place.precedence >= operator_precedence(:^) && has_sign(item)
        parenthesized(place, is_enclosed) do
            if takes_keywords && isexpr(item, :(=), 2)
                show_constructor(place.io, item)
            else
                written = takes_keywords && isexpr(item, :kw, 2) ? Expr(:(=), item.args...) : item
                show_code(is_enclosed ? within(inner, 0) : inner, written)
            end
        end
    end
end

has_sign(x) = x isa Real ? x < 0 : isexpr(x, :call) && !isempty(x.args) && is_prefix_operator(x.args[1])
is_prefix_operator(x) = x isa Symbol && is_unary_operator(x) && !startswith(String(x), '.')
