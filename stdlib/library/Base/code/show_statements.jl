# Writing the code that starts with a keyword.

function show_statement(place::CodePlace, head::Symbol, args::Vector{Any})
    count, io, alone = length(args), place.io, within(place, STATEMENT)
    head === :block && return show_begin(place, args)
    head === :line && count in (1, 2) && return show_line_number(io, args...)
    head in (:break, :continue) && count == 0 && return print(io, head)
    head in (:using, :import) && return show_import(place, head, args)
    head in (:export, :public) && return show_exports(place, head, args)
    head === :return && count == 1 && args[1] === nothing && return print(io, head)
    if head in (:const, :global, :local) || head === :return && count == 1
        print(io, head, ' ')
        return show_list(within(place, 0), args, ", ")
    end
    head === :as && count == 2 && is_import_path(args[1]) && return show_import_item(place, Expr(head, args...))
    head in (:function, :macro) && count == 1 && return write_code(alone, "$head ", Some(args[1]), " end")
    if head === :abstract && count == 1 || head === :primitive && count == 2
        return show_cells(within(place, 0), "$head type ", args, " ", " end")
    end
    return show_compound(moved(place; is_index = false), head, args)
end

function show_compound(place::CodePlace, head::Symbol, args::Vector{Any})
    count, io = length(args), place.io
    if head === :function && count == 2 && isexpr(args[1], :call) && is_operator_name(get(args[1].args, 1, nothing))
        print(io, "function ")
        show_call(place, args[1].args[1], "(", args[1].args[2:end], ")")
        show_block(place, args[2])
    elseif head in (:for, :while, :function, :macro, :if, :elseif, :let) && count == 2
        show_header(place, String(head), args[1])
        show_block(place, args[2])
    elseif head in (:if, :elseif) && count == 3
        show_header(place, String(head), args[1]; is_list = head === :elseif)
        show_block(place, args[2])
        isexpr(args[3], :elseif) && return show_code(place, args[3])
        show_block(place, args[3], "else")
    elseif head === :try && count in 3:5
        show_block(place, args[1], "try")
        if isexpr(args[3], :block)
            args[2] === false ? print(io, "catch") : show_header(place, "catch", args[2]; is_list = false)
            show_block(place, args[3])
        end
        count == 5 && isexpr(args[5], :block) && show_block(place, args[5], "else")
        count >= 4 && isexpr(args[4], :block) && show_block(place, args[4], "finally")
    elseif head === :do && count == 2 && isexpr(args[2], :->, 2) && args[2].args[1] isa Expr
        write_code(within(place, STATEMENT), Some(args[1]), " ")
        show_header(place, "do", Expr(:block, args[2].args[1].args...))
        show_block(place, args[2].args[2])
    elseif head in (:struct, :module) && count == 3 && args[1] isa Bool
        keyword = head === :struct ? (args[1] ? "mutable struct" : "struct") : args[1] ? "module" : "baremodule"
        show_header(place, keyword, args[2]; is_list = false)
        show_block(place, args[3]; is_indented = head === :struct)
    else
        return false
    end
    print(io, "end")
end

# If the header `is_list`, a block there stands for its items.
function show_header(place::CodePlace, keyword::String, header; is_list::Bool = true)
    items = is_list && isexpr(header, :block) ? header.args : Any[header]
    print(place.io, keyword, isempty(items) ? "" : " ")
    show_list(within(place, 0), items, keyword == "elseif" ? " " : ", ")
end

# Writes an opening and the statements, and indents for the word that closes the block.
function show_block(place::CodePlace, body, opening::String = ""; is_indented::Bool = true)
    inner = within(is_indented ? deeper(place) : place, STATEMENT)
    print(place.io, opening)
    for statement in (isexpr(body, (:block, :quote)) ? body.args : Any[body])
        write_code(inner, "\n", " "^inner.indent, Some(statement))
    end
    print(place.io, '\n', " "^place.indent)
end

function show_closed_block(place::CodePlace, opening::String, body::Expr)
    show_block(place, body, opening)
    print(place.io, "end")
end

# In an index, a bare `begin` would be the first index.
function show_begin(place::CodePlace, statements::Vector{Any})
    place.is_index || return show_closed_block(place, "begin", Expr(:block, statements...))
    closing = ";"^max(2 - length(statements), 0) * ")"
    show_cells(within(place, 0), "(", statements, ";\n" * " "^(place.indent + INDENT_WIDTH), closing)
end

function show_exports(place::CodePlace, head::Symbol, names::Vector{Any})
    print(place.io, head, ' ')
    for (i, name) in enumerate(names)
        i > 1 && print(place.io, ", ")
        name isa Symbol ? show_name_or_macro(place.io, name) : show_code(within(deeper(place), 0), name)
    end
end

is_import_path(x) = isexpr(x, :.) && !isempty(x.args) && all(part -> part isa Symbol, x.args)
is_import_item(x) = is_import_path(x) || isexpr(x, :as, 2) && is_import_path(x.args[1])

function show_import(place::CodePlace, head::Symbol, args::Vector{Any})
    is_from = length(args) == 1 && isexpr(args[1], :(:))
    items = is_from ? args[1].args : args
    all(is_import_item, items) || return false
    print(place.io, head, ' ')
    for (i, item) in enumerate(items)
        i > 1 && print(place.io, is_from && i == 2 ? ": " : ", ")
        show_import_item(place, item)
    end
end

function show_import_item(place::CodePlace, item::Expr)
    io = place.io
    if item.head === :as
        show_import_item(place, item.args[1])
        print(io, " as ")
        return item.args[2] isa Symbol ? show_name_or_macro(io, item.args[2]) : show_code(place, item.args[2])
    end
    for (i, part) in enumerate(item.args)
        i > 1 && item.args[i-1] !== :. && print(io, '.')
        part === :. ? print(io, '.') : parenthesized(() -> show_name_or_macro(io, part), place, part === :..)
    end
end
