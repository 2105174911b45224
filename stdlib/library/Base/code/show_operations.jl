# Writing operators, calls and macro calls. Like the other forms, each gives `false` for code that it has no syntax for.

function show_operation(place::CodePlace, head::Symbol, args::Vector{Any})
    count = length(args)
    head === :call && count >= 1 && return show_call_or_operator(place, args[1], args[2:end])
    head === :macrocall && count >= 2 && return show_macro_call(place, args[1], args[2], args[3:end])
    head === :. && return show_dot(place, args)
    head === :where && count >= 2 && return show_where(place, args[1], args[2:end])
    if head === :comparison && count >= 3 && isodd(count)
        precedence = minimum(link -> link isa Symbol ? operator_precedence(link) : 0, args[2:2:end])
        return show_chain(place, args, " ", precedence; operands = false)
    end
    count == 1 && return show_unary_form(place, head, args[1])
    count == 2 && head in (:(::), :->) && return show_chain(place, args, String(head), operator_precedence(head))
    count == 2 && head === :(:) && return show_chain(place, args, ":", operator_precedence(head))
    count == 2 && is_infix_head(head) && return show_chain(place, args, " $head ", operator_precedence(head))
    return false
end

function is_infix_head(head::Symbol)
    head in (:&&, :||, :<:, :>:, :-->) && return true
    return operator_precedence(head) == operator_precedence(:(=)) && !is_unary_operator(head)
end

function show_chain(place::CodePlace, items, separator::String, precedence::Int; operands::Bool = true)
    parenthesized(place, precedence <= place.precedence) do
        show_list(within(place, precedence), items, separator; operands)
    end
end

function show_unary_form(place::CodePlace, head::Symbol, operand)
    alone = within(place, 0)
    if head in (:(::), :<:, :>:)
        write_code(alone, String(head), Some(operand))
    elseif head === :...
        precedence = operator_precedence(:|>)
        parenthesized(place, place.precedence >= precedence) do
            write_code(within(place, precedence), Some(operand), "...")
        end
    elseif head === :& || head === :$ && !place.is_exact
        inner = moved(place; indent = 0, precedence = 0, quotes = place.quotes - (head === :$))
        print(place.io, head)
        is_enclosed = operand isa Expr && !isexpr(operand, (:$, :tuple, :vect, :braces)) || is_operator_name(operand)
        parenthesized(() -> show_code(inner, operand), place, is_enclosed)
    elseif head === :quote && (operand isa Symbol || !place.is_exact)
        show_quoted(place, operand)
    elseif head === Symbol("'")
        show_postfix(alone, head, operand)
    else
        return false
    end
end

function show_postfix(place::CodePlace, operator::Symbol, operand)
    is_bare = !(operand isa Expr || is_operator_name(operand))
    parenthesized(() -> show_code(is_bare ? place : deeper(place), operand), place, !is_bare)
    print(place.io, operator)
end

function show_call_or_operator(place::CodePlace, callee, args::Vector{Any})
    name = callee isa GlobalRef ? callee.name : callee
    precedence = name isa Symbol ? operator_precedence(name) : 0
    if any(arg -> isexpr(arg, :kw), args) || !isempty(args) && isexpr(args[1], :parameters)
        show_call(place, callee, "(", args, ")")
    elseif callee === :* && length(args) == 2 && can_juxtapose(args[1], args[2])
        show_chain(place, args, "", precedence; operands = false)
    elseif length(args) == 1 && is_prefix_operator(name)
        print(place.io, name)
        is_enclosed = args[1] isa Expr || is_operator_name(args[1]) && is_plain_name(args[1])
        parenthesized(() -> show_list(within(place, precedence), args, ""), place, is_enclosed)
    elseif length(args) == 1 && callee isa Symbol && ispostfixoperator(callee) && callee !== Symbol("'")
        show_postfix(place, callee, args[1])
    elseif precedence > 0 && stands_between(name, args)
        show_chain(place, args, name === :(:) ? ":" : " $name ", precedence)
    else
        is_enclosed = precedence > 0 && length(args) == 1
        show_call(place, precedence > 0 ? name : callee, "(", args, ")"; is_enclosed, takes_keywords = !is_enclosed)
    end
end

# A name right after a number must not read as its exponent, or as the rest of `0x`.
function can_juxtapose(factor, name)
    factor isa Union{Int,Float32,Float64} && name isa Symbol || return false
    return !startswith(String(name), factor == 0 ? ('e', 'E', 'f', 'b', 'o', 'x') : ('e', 'E', 'f'))
end

function stands_between(operator, args::Vector{Any})
    any(arg -> isexpr(arg, :...), args) && return false
    return length(args) == 2 || length(args) > 2 && operator in (:+, :++, :*) || length(args) == 3 && operator === :(:)
end

# Keywords come first in the tree, and last in the text.
function show_call(place::CodePlace, callee, opening::String, args, closing::String;
                   is_enclosed::Bool = false, takes_keywords::Bool = true)
    is_bare = callee isa Symbol ? callee !== :(:) : callee isa GlobalRef || isexpr(callee, (:., :curly))
    parenthesized(() -> show_code(within(place, 0), callee), place, is_enclosed || !is_bare)
    show_arguments(place, opening, args, closing; takes_keywords)
end

function show_arguments(place::CodePlace, opening::String, args, closing::String; takes_keywords::Bool)
    has_parameters = !isempty(args) && isexpr(args[1], :parameters)
    print(place.io, opening)
    show_list(within(place, 0), has_parameters ? args[2:end] : args, ", "; takes_keywords)
    if has_parameters
        print(place.io, "; ")
        show_list(within(place, 0), args[1].args, ", "; takes_keywords)
    end
    print(place.io, closing)
end

function show_dot(place::CodePlace, args::Vector{Any})
    if length(args) == 1 && is_operator_name(args[1])
        print(place.io, "(.", args[1], ')')
    elseif length(args) == 2 && isexpr(args[2], :tuple)
        is_enclosed = is_operator_name(args[1]) && is_plain_name(args[1])
        show_call(place, args[1], ".(", args[2].args, ")"; is_enclosed)
    elseif length(args) == 2 && is_quoted(args[2])
        show_owner(place, args[1])
        show_member(within(place, STATEMENT), unquoted(args[2]))
    else
        return false
    end
end

function show_owner(place::CodePlace, owner)
    is_bare = is_quoted(owner) || owner isa Symbol && isidentifier(owner) || isexpr(owner, :.)
    parenthesized(() -> show_code(within(place, 0), owner), place, !is_bare)
    print(place.io, '.')
end

function show_member(place::CodePlace, member)
    member isa Symbol || return write_code(place, ":(", Some(member), ")")
    is_operator(member) ? show_quoted_name(place.io, member) : show_name(place.io, member)
end

function show_where(place::CodePlace, body, variables::Vector{Any})
    parenthesized(place, place.precedence >= operator_precedence(:(=))) do
        write_code(within(place, operator_precedence(:(::))), Some(body), " where ")
        length(variables) == 1 && return show_code(within(place, operator_precedence(:(=))), variables[1])
        print(place.io, '{')
        show_list(within(place, 0), variables, ", ")
        print(place.io, '}')
    end
end

function show_macro_call(place::CodePlace, name, line, args::Vector{Any})
    show_macro_literal(place.io, name, args) === false || return nothing
    line isa LineNumberNode && print(place.io, line, ' ')
    if name isa Symbol
        show_name_or_macro(place.io, name)
    elseif name isa GlobalRef
        show_global(show_name_or_macro, place.io, name)
    elseif isexpr(name, :., 2) && is_quoted(name.args[2]) && unquoted(name.args[2]) isa Symbol
        show_owner(place, name.args[1])
        show_name_or_macro(place.io, unquoted(name.args[2]))
    else
        show_code(place, name)
    end
    place.precedence == STATEMENT || return show_arguments(place, "(", args, ")"; takes_keywords = false)
    isempty(args) || print(place.io, ' ')
    show_list(within(place, 0), args, " ")
end

# The macro calls that the parser makes of commands, long numbers and strings with a prefix.
function show_macro_literal(io::IO, name, args::Vector{Any})
    length(args) in (1, 2) && all(arg -> arg isa String, args) || return false
    if name isa GlobalRef && name.mod === Core && length(args) == 1
        name.name === Symbol("@cmd") && return print(io, '`', args[1], '`')
        String(name.name) in ("@int128_str", "@uint128_str", "@big_str") && return print(io, args[1])
    end
    name isa Symbol && startswith(String(name), '@') && endswith(String(name), "_str") || return false
    print(io, chop(String(name); head = 1, tail = 4), '"', escape_raw_string(args[1]), '"', args[2:end]...)
end
