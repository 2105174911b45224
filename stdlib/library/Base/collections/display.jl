# The form of containers that `display` and the REPL use: a summary, and then a row of text for each row of elements.
# If the stream has `:limit => true`, the middle of what doesn't fit its `displaysize` is left out.

function show(io::IO, ::PlainText, a::AbstractArray)
    isempty(a) && return a isa Vector || is_compact(io) ? show(io, a) : summary(io, a)
    summary(io, a)
    has_no_room(io) && return print(io, ": …")
    print(io, ":\n")
    show_circular(io, a) && return
    inner = showing(IOContext(io, :typeinfo => Any), a)
    size(a, 2) > 1 && !haskey(io, :compact) && (inner = IOContext(inner, :compact => true))
    ndims(a) == 0 ? show_at(inner, a, eltype(a)) : ndims(a) <= 2 ? print_table(inner, a, ()) : print_pages(inner, a)
end

show(io::IO, ::PlainText, r::AbstractRange) = show(io, r)

function show(io::IO, ::PlainText, r::Union{LinRange,LogRange})
    isempty(r) && return show(io, r)
    room = displaysize(io)[2] - 1
    text_at(i) = repr(r[i]; context = :compact => true)
    function fitting(indices, width)
        texts = String[]
        for i in indices
            (width -= textwidth(text_at(i)) + 2) < 0 && break
            push!(texts, text_at(i))
        end
        return texts
    end
    texts = fitting(eachindex(r), room)
    if length(texts) < length(r)
        trailing = reverse!(fitting(length(r):-1:1, room >> 1))
        texts = [fitting(eachindex(r), room - textwidth(join(trailing, ", ")) - 2); "…"; trailing]
    end
    print(io, summary(r), ":\n ", join(texts, ", "))
end

function print_pages(io::IO, a::AbstractArray)
    pages = CartesianIndices(size(a)[3:end])
    for (n, page) in enumerate(pages)
        if is_limited(io) && length(pages) > 10 && 3 < n <= length(pages) - 3
            n == 4 && print(io, "\n\n;;; …")
            continue
        end
        print(io, n > 1 ? "\n\n" : "", "[:, :, ", join(page.I, ", "), "] =\n")
        print_table(io, a, page.I)
    end
end

# The text of an element, and its widths before and after the place at which a column lines up.
struct Cell
    text::String
    left::Int
    right::Int
end

function table_cell(io::IO, a::AbstractArray, subscripts::Int...)
    isassigned(a, subscripts...) || return Cell("#undef", 3, 3)
    x = a[subscripts...]
    text = sprint(show_element, x, eltype(a); context = io)
    left = width_before_alignment(io, x, text)
    right = textwidth(text) - left
    shown = length(subscripts) == 2 ? replace_in_print_matrix(a, subscripts..., text) : text
    return Cell(shown == text ? fuller_text(io, x, text) : shown, left, right)
end

# Whether the type of a matrix leaves no choice but zero for an element.
is_structural_zero(::AbstractArray, subscripts::Int...) = false

"What `display` prints in place of the `text` of an element. A type of array can mark its zeros with a method of it."
replace_in_print_matrix(a::AbstractArray, i::Integer, j::Integer, text::AbstractString) =
    is_structural_zero(a, i, j) ? replace_with_centered_mark(text) : text

function replace_in_print_matrix(v::SubArray, i::Integer, j::Integer, text::AbstractString)
    place = position_in_parent(v, (i, j))
    return place isa Dims{ndims(v.parent)} && ndims(v.parent) in 1:2 ?
        replace_in_print_matrix(v.parent, place[1], get(place, 2, 1), text) : text
end

"A mark in the middle of as much space as `text` takes."
replace_with_centered_mark(text::AbstractString; c::AbstractChar = '⋅') =
    string(' '^((textwidth(text) - 1) >> 1), c, ' '^(textwidth(text) >> 1))

function fuller_text(io::IO, x, text::String)
    has_fuller_line(io, x) || return text
    fuller = sprint(show, PlainText(), x; context = io)
    return '\n' in fuller ? text : fuller
end

# Whether the form of `display` may be a single line that differs from that of `show`.
has_fuller_line(::IO, x) = true
has_fuller_line(::IO, ::Union{BitReal,Bool,Rational,Tuple,NamedTuple,Pair,Some,AbstractDict,AbstractSet}) = false
has_fuller_line(io::IO, ::AbstractString) = is_limited(io)
has_fuller_line(io::IO, ::Char) = !is_compact(io)
has_fuller_line(io::IO, a::AbstractArray) = isempty(a) ? !is_compact(io) : !(a isa Array)
has_fuller_line(::IO, ::Vector) = false

width_before_alignment(::IO, x, text::String) = 0
width_before_alignment(::IO, ::Number, text::String) = textwidth(text)
width_before_alignment(::IO, ::Integer, text::String) = textwidth(text)
@primitive width_before_alignment(::IO, ::Real, text::String) = width_before(text, findfirst(in(".eEfF"), text))
width_before_alignment(::IO, ::Rational, text::String) = width_before(text, findlast('/', text))

function width_before_alignment(::IO, ::Complex, text::String)
    signs = [i for i in 2:ncodeunits(text) if isvalid(text, i) && text[i] in "+-" && !(text[prevind(text, i)] in "ef")]
    return width_before(text, isempty(signs) ? nothing : last(signs) + 1)
end

function width_before_alignment(io::IO, p::Pair, text::String)
    startswith(text, "Pair{") && return 0
    return textwidth(sprint(show_side, p.first, Any; context = io)) + (is_compact(io) ? 1 : 2)
end

width_before(text::String, at::Union{Int,Nothing}) =
    textwidth(at === nothing ? text : SubString(text, 1, prevind(text, at)))

struct Column
    cells::Vector{Cell}
    left::Int
    right::Int
end

spaced_width(column::Column) = column.left + column.right + 2

function table_column(io::IO, a::AbstractArray, rows::Vector{Int}, j::Int, page::Tuple)
    cells = Cell[table_cell(io, a, i, j, page...) for i in rows]
    return Column(cells, maximum([cell.left for cell in cells]), maximum([cell.right for cell in cells]))
end

# As many of the columns as fit in `room`, and at least one.
function fitting_columns(io::IO, a::AbstractArray, rows::Vector{Int}, candidates, page::Tuple, room::Int)
    columns = Column[]
    for j in candidates
        column = table_column(io, a, rows, j, page)
        room -= spaced_width(column)
        room <= 0 && !isempty(columns) && break
        push!(columns, column)
    end
    return columns
end

function print_table(io::IO, a::AbstractArray, page::Tuple)
    m, n = size(a, 1), size(a, 2)
    height, width = is_limited(io) ? (max(displaysize(io)[1] - 4, 1), displaysize(io)[2] - 1) : (m, typemax(Int))
    height == 1 < m && return print(io, n == 1 ? " ⋮" : " ⋮      ⋱  ")
    upper = m <= height ? m : height >> 1
    rows = m <= height ? collect(1:m) : [1:upper; m-(height-1)>>1+1:m]
    leading, trailing = fitting_columns(io, a, rows, 1:n, page, width), Column[]
    if length(leading) < n
        trailing = reverse!(fitting_columns(io, a, rows, n:-1:2, page, (width - 4) >> 1 + 1))
        taken = @without sum([spaced_width(column) for column in trailing]) - 2
        leading = fitting_columns(io, a, rows, 1:n-length(trailing), page, width - taken - 5)
    end
    for k in eachindex(rows)
        print(io, k > 1 ? "\n " : " ")
        print_cells(io, leading, k, isempty(trailing))
        if !isempty(trailing)
            print(io, (rows[k] - 1) % 5 == 0 ? "  …  " : "     ")
            print_cells(io, trailing, k, true)
        end
        k == upper < m || continue
        print(io, "\n ")
        print_vertical_dots(io, leading, 1, isempty(trailing))
        isempty(trailing) || (print(io, "  ⋱  "); print_vertical_dots(io, trailing, n - length(trailing) + 1, true))
    end
end

function print_cells(io::IO, columns::Vector{Column}, row::Int, ends_line::Bool)
    for (j, column) in enumerate(columns)
        cell = column.cells[row]
        print(io, j > 1 ? "  " : "", ' '^(column.left - cell.left), cell.text)
        ends_line && j == length(columns) || print(io, ' '^(column.right - cell.right))
    end
end

function print_vertical_dots(io::IO, columns::Vector{Column}, first_index::Int, ends_line::Bool)
    for (k, column) in enumerate(columns)
        mark = (first_index + k - 2) % 5 == 0 ? '⋮' : ' '
        is_last = ends_line && k == length(columns)
        k > 1 && print(io, "  ")
        is_last && mark == ' ' || print(io, ' '^max(column.left - 1, 0), mark)
        is_last || print(io, ' '^(column.right - (column.left == 0)))
    end
end

# How many of `count` lines to print under a summary.
lines_that_fit(io::IO, count::Int) =
    is_limited(io) && count > displaysize(io)[1] - 4 ? max(displaysize(io)[1] - 5, 0) : count

has_no_room(io::IO) = is_limited(io) && displaysize(io)[1] <= 4

# The escape sequences that set colours take no room.
function visible_characters(text::String)
    visible = Pair{Int,Char}[]
    in_escape = false
    for (i, c) in pairs(text)
        in_escape |= c == '\e'
        in_escape ? (in_escape = c != 'm') : push!(visible, i => c)
    end
    return visible
end

visible_width(text::String) = sum(textwidth ∘ last, visible_characters(text); init = 0)

# As much of the first line as fits. No colour is left on past it.
function cut_to_width(io::IO, text::String, width::Int)
    is_limited(io) || return text
    visible_width(text) > width || '\n' in text || return without_open_color(io, text)
    room = width - 1
    for (i, c) in visible_characters(text)
        if c == '\n' || (room -= textwidth(c)) < 0
            return without_open_color(io, text[1:prevind(text, i)]) * '…'
        end
    end
    return text
end

function without_open_color(io::IO, text::String)
    at = get(io, :color, false)::Bool ? findlast('\e', text) : nothing
    return at === nothing || startswith(SubString(text, at), color_normal) ? text : text * color_normal
end

function show(io::IO, ::PlainText, d::AbstractDict{K,V}) where {K,V}
    isempty(d) && return show(io, d)
    summary(io, d)
    print(io, ':')
    has_no_room(io) && return print(io, " …")
    enclosing_depth(io, d) > 0 && return show_circular(io, d)
    inner = showing(haskey(io, :compact) ? io : IOContext(io, :compact => true), d)
    entries = first(d, lines_that_fit(io, length(d)))
    columns = displaysize(io)[2] - 6
    labels = [cut_to_width(io, sprint(show_element, entry.first, K; context = inner), max(columns >> 1, 3))
        for entry in entries]
    width = is_limited(io) ? maximum([visible_width(label) for label in labels]; init = 0) : 0
    for (label, entry) in zip(labels, entries)
        print(io, "\n  ", label, ' '^max(width - visible_width(label), 0), " => ",
            cut_to_width(io, sprint(show_element, entry.second, V; context = inner), columns - width))
    end
    length(entries) < length(d) && print(io, "\n  ", rpad('⋮', width), " => ⋮")
end

function show(io::IO, ::PlainText, items::Union{AbstractSet,ValueIterator})
    isempty(items) && return show(io, items)
    summary(io, items)
    print(io, items isa KeySet ? ". Keys:" : items isa ValueIterator ? ". Values:" : ":")
    has_no_room(io) && return print(io, " …")
    count = lines_that_fit(io, length(items))
    for x in Take(items, count)
        print(io, "\n  ", cut_to_width(io, repr(x; context = showing(io, items)), displaysize(io)[2] - 2))
    end
    count < length(items) && print(io, items isa Union{KeySet,ValueIterator} ? "\n  ⋮" : "\n  ⋮ ")
end

function summary(io::IO, p::Pairs)
    showarg(io, p, true)
    values(p) isa NamedTuple ? print(io, " with ", length(p), length(p) == 1 ? " entry" : " entries") : print(io, "(...)")
end

function showarg(io::IO, p::Pairs, toplevel)
    data = values(p)
    has_own_keys = !(data isa AbstractArray) || keytype(p) === keytype(data)
    style = has_own_keys ? "" : keytype(p) === Int ? "IndexLinear(), " : "IndexCartesian(), "
    print(io, "pairs(", style, "::", data isa NamedTuple ? NamedTuple : typeof(data), ')')
end

"Prints the elements of a vector or a matrix as `display` does, without the summary."
print_matrix(io::IO, a::AbstractVecOrMat) = isempty(a) ? nothing : print_table(io, a, ())

"Like `print_matrix`, for any number of dimensions."
print_array(io::IO, a::AbstractArray) = ndims(a) <= 2 ? print_matrix(io, a) : print_pages(io, a)
