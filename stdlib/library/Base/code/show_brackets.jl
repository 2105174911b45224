# Writing tuples, arrays, indices, generators and strings.

function show_brackets(place::CodePlace, head::Symbol, args::Vector{Any})
    alone = within(place, 0)
    head === :tuple && return show_tuple(alone, args)
    head === :string && return show_interpolation(moved(alone; indent = 0), args)
    head === :vect && return show_cells(alone, "[", args, ", ", "]")
    head === :hcat && return show_cells(alone, "[", args, " ", "]")
    head === :vcat && return show_cells(alone, "[", args, "; ", length(args) == 1 ? ";]" : "]")
    head === :braces && return show_cells(alone, "{", args, ", ", "}")
    head === :bracescat && return show_cells(alone, "{", args, "; ", "}")
    head === :row && return show_cells(alone, "", args, " ", "")
    isempty(args) && return false

    first, rest = args[1], args[2:end]
    head === :curly && return show_call(place, first, "{", rest, "}"; takes_keywords = false)
    head === :ref && return show_call(moved(place; is_index = true), first, "[", rest, "]")
    if head in (:ncat, :nrow) && first isa Int && first >= 0
        head === :nrow && return show_cells(alone, "", rest, ";"^first * " ", "")
        return show_cells(alone, "[", rest, ";"^first * " ", length(rest) <= 1 ? ";"^first * "]" : "]")
    end
    if head in (:typed_hcat, :typed_vcat, :typed_ncat) || head === :typed_comprehension && length(rest) == 1
        untyped = Expr(Symbol(chopprefix(String(head), "typed_")), rest...)
        return write_code(within(place, STATEMENT), Some(first), untyped)
    end
    if head === :comprehension && isempty(rest)
        print(place.io, '[')
        show_generator(place, first)
        return print(place.io, ']')
    end
    is_generator = head === :generator && !isempty(rest) || head === :flatten && isempty(rest)
    is_generator && return parenthesized(() -> show_generator(place, Expr(head, args...)), place, true)
    head === :filter && length(rest) == 1 && return show_ranges(place, Any[Expr(head, args...)])
    return false
end

function show_cells(place::CodePlace, opening::String, cells, separator::String, closing::String)
    print(place.io, opening)
    show_list(place, cells, separator)
    print(place.io, closing)
end

function show_tuple(place::CodePlace, items::Vector{Any})
    has_parameters = !isempty(items) && isexpr(items[1], :parameters)
    positional = has_parameters ? items[2:end] : items
    show_cells(place, "(", positional, ", ", length(positional) == 1 ? "," : "")
    if has_parameters
        print(place.io, isempty(items[1].args) ? ";" : "; ")
        show_list(place, items[1].args, ", "; takes_keywords = true)
    end
    print(place.io, ')')
end

function show_interpolation(place::CodePlace, parts::Vector{Any})
    print(place.io, '"')
    for part in parts
        part isa String ? print(place.io, text_escape(part, "\"\$")) : write_code(place, "\$(", Some(part), ")")
    end
    print(place.io, '"')
end

# The outermost loop of a flattened generator is the first in the text.
function show_generator(place::CodePlace, code)
    loops = Vector{Any}[]
    is_loop(x) = isexpr(x, :generator) && !isempty(x.args)
    while isexpr(code, :flatten, 1) && is_loop(code.args[1])
        push!(loops, code.args[1].args[2:end])
        code = code.args[1].args[1]
    end
    if is_loop(code)
        push!(loops, code.args[2:end])
        code = code.args[1]
    end
    isexpr(code, :flatten) ? show_constructor(place.io, code) : show_code(within(place, 0), code)
    for ranges in loops
        print(place.io, " for ")
        show_ranges(place, ranges)
    end
end

function show_ranges(place::CodePlace, ranges::Vector{Any})
    is_filtered = length(ranges) == 1 && isexpr(ranges[1], :filter, 2)
    is_filtered ? show_code(within(place, 0), ranges[1].args[2]) : show_list(within(place, 0), ranges, ", ")
    is_filtered && write_code(within(place, 0), " if ", Some(ranges[1].args[1]))
    return nothing
end
