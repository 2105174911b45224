# The form of a string that `display` and the REPL use. With `:limit => true`, a long one loses its middle.

# A string by itself may fill so many lines. In a container, which sets `:typeinfo`, it gets one.
const LINES_FOR_A_STRING = 7

function show(io::IO, ::PlainText, s::AbstractString; limit::Union{Int,Nothing} = nothing)
    limit !== nothing || is_limited(io) || return show(io, s)
    lines = haskey(io, :typeinfo) ? 1 : LINES_FOR_A_STRING
    room = max(something(limit, max(displaysize(io)[2], 20) * lines), width_of_omission(ncodeunits(s)))
    width = textwidth(s)
    width + 2 <= room && return show(io, s)
    head, tail = ends_within(s, room - width_of_omission(ncodeunits(s)))
    omitted = ncodeunits(s) - ncodeunits(head) - ncodeunits(tail)
    width - textwidth(head) - textwidth(tail) < width_of_omission(omitted) && return show(io, s)
    show(io, head)
    printstyled(io, omission_mark(omitted); color = :light_yellow, bold = true)
    show(io, tail)
end

omission_mark(bytes::Int) = " ⋯ $bytes bytes ⋯ "

# The mark, and the quotes of both parts.
width_of_omission(bytes::Int) = textwidth(omission_mark(bytes)) + 4

# A start and an end of about equal widths that fit in `room` together. The whole string must not fit.
function ends_within(s::AbstractString, room::Int)
    from, to, left, right = firstindex(s), lastindex(s), 0, 0
    while left + right + textwidth(s[left <= right ? from : to]) <= room
        if left <= right
            left += textwidth(s[from])
            from = nextind(s, from)
        else
            right += textwidth(s[to])
            to = prevind(s, to)
        end
    end
    return SubString(s, 1, prevind(s, from)), SubString(s, nextind(s, to))
end
