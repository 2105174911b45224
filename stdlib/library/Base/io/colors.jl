# Colours and styles of text on a terminal.

export printstyled

const COLOR_NAMES = (:black, :red, :green, :yellow, :blue, :magenta, :cyan, :white)

# The numbers of the escape codes that start and end each style.
const TEXT_STYLES = (bold = (1, 22), italic = (3, 23), underline = (4, 24), blink = (5, 25), reverse = (7, 27),
                     hidden = (8, 28))

escape_code(number::Int) = string("\e[", number, 'm')

"The escape code for each name of a colour or a style, and for the colours from 0 to 255."
const text_colors = all_text_colors()

function all_text_colors()
    codes = Dict{Union{Symbol,Int},String}()
    for name in (COLOR_NAMES..., map(name -> Symbol(:light_, name), COLOR_NAMES)..., keys(TEXT_STYLES)...)
        codes[name] = first(color_codes(name))
    end
    for color in Any[:default, :normal, :nothing, (0:255)...]
        codes[color] = first(color_codes(color))
    end
    return codes
end

"The escape code that ends each style."
const disable_text_style =
    Dict{Symbol,String}(name => last(color_codes(name)) for name in (keys(TEXT_STYLES)..., :normal, :default, :nothing))

const have_color = get_have_color()
const color_normal = escape_code(0)

# The escape codes that start and end a colour. One that is unknown is the terminal's default.
color_codes(number::Integer) = (0 <= number <= 255 ? "\e[38;5;$(number)m" : escape_code(39), escape_code(39))

function color_codes(name::Symbol)
    name === :nothing && return ("", "")
    name === :normal && return (color_normal, "")
    name === :default && return (escape_code(39), "")
    haskey(TEXT_STYLES, name) && return map(escape_code, TEXT_STYLES[name])
    for (i, color) in enumerate(COLOR_NAMES)
        name === color && return (escape_code(29 + i), escape_code(39))
        name === Symbol(:light_, color) && return (escape_code(89 + i), escape_code(39))
    end
    return (escape_code(39), escape_code(39))
end

"""
    printstyled([io,] xs...; color = :normal, bold = false, italic, underline, blink, reverse, hidden)

Prints values in a colour and a style, if `get(io, :color, false)` is true, and else as `print` does.
`color` is a name such as `:red` or `:light_blue`, or a number from 0 to 255.
"""
printstyled(io::IO, xs...; color::Union{Symbol,Integer} = :normal, styles...) =
    with_output_color(print, color, io, xs...; styles...)
printstyled(xs...; styles...) = printstyled(stdout, xs...; styles...)

"`Base.with_output_color(f, color, io, args...; bold, ...)` calls `f(io, args...)`, and styles what that writes."
function with_output_color(f::Function, color::Union{Symbol,Integer}, io::IO, args...; bold::Bool = false,
                           italic::Bool = false, underline::Bool = false, blink::Bool = false, reverse::Bool = false,
                           hidden::Bool = false)
    get(io, :color, false)::Bool || return f(io, args...)
    chosen = (; bold, italic, underline, blink, reverse, hidden)
    start, stop = color_codes(color)
    for name in keys(chosen)
        chosen[name] && name !== color && (start *= first(color_codes(name)))
    end
    for name in (:italic, :bold, :underline, :blink, :reverse, :hidden)
        chosen[name] && name !== color && (stop = last(color_codes(name)) * stop)
    end
    # Each line has its own codes, so that a pager can show any of them.
    lines = split(sprint(f, args...; context = io), '\n')
    return print(io, join((isempty(line) ? "" : string(start, line, stop) for line in lines), '\n'))
end

"`Base.error_color()` is the colour of errors. There are also `warn_color`, `info_color` and `debug_color`."
error_color() = :light_red
warn_color() = :yellow
info_color() = :cyan
debug_color() = :blue
