# The form of a string that `display` and the REPL use. With `:limit => true`, a long one loses its middle.

# A string by itself may fill so many lines. In a container, which sets `:typeinfo`, it gets one.
const LINES_FOR_A_STRING = 7

function show(io::IO, ::PlainText, s::AbstractString)
    is_limited(io) || return show(io, s)
    room = max(displaysize(io)[2], 20) * (haskey(io, :typeinfo) ? 1 : LINES_FOR_A_STRING)
    count_within(s, room - 2) == length(s) && return show(io, s)
    kept = max(room - width_of_omission(ncodeunits(s)), 0)
    head = first(s, count_within(s, cld(kept, 2)))
    tail = last(s, count_within(Iterators.reverse(s), kept - textwidth(head)))
    omitted = ncodeunits(s) - ncodeunits(head) - ncodeunits(tail)
    omitted < width_of_omission(omitted) && return show(io, s)
    show(io, head)
    printstyled(io, omission_mark(omitted); color = :light_yellow, bold = true)
    show(io, tail)
end

omission_mark(bytes::Int) = " ⋯ $bytes bytes ⋯ "

# The mark, and the quotes of both parts.
width_of_omission(bytes::Int) = textwidth(omission_mark(bytes)) + 4

# How many of the leading characters fit in `width` columns.
function count_within(characters, width::Int)
    count = 0
    for c in characters
        (width -= textwidth(c)) < 0 && break
        count += 1
    end
    return count
end
