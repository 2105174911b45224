# Displays, which present values to the user, and text that is already in a format.

export display, redisplay, displayable, istextmime, AbstractDisplay, TextDisplay, pushdisplay, popdisplay
export Text, @text_str, HTML, @html_str

"The supertype of what presents values. A subtype has methods of `display(d, x)` and `display(d, mime, x)`."
abstract type AbstractDisplay end

"`TextDisplay(io)` displays values by writing them to a stream, in any format that is text."
struct TextDisplay <: AbstractDisplay
    io::IO
end

const DISPLAYS = AbstractDisplay[TextDisplay(stdout)]

"`pushdisplay(d)` makes `d` the first display that `display` tries."
pushdisplay(d::AbstractDisplay) = push!(DISPLAYS, d)

"`popdisplay([d])` removes the display that was pushed last, or the given one."
popdisplay() = pop!(DISPLAYS)
popdisplay(d::AbstractDisplay) = popat!(DISPLAYS, @something findlast(==(d), DISPLAYS) throw(KeyError(d)))

"""
    display([d,] [mime,] x)

Presents a value on the newest display that can. Unless one has been pushed, it writes the value to standard output as the
REPL shows it.

Example:

    display(1 // 3)  # prints 1//3
"""
display(x) = on_newest_display(display, x)
display(mime::Union{MIME,AbstractString}, x) = on_newest_display(display, MIME(mime), x)
display(d::AbstractDisplay, mime::AbstractString, x) = display(d, MIME(mime), x)
display(d::TextDisplay, x) = display(d, PlainText(), x)
function display(d::TextDisplay, mime::MIME, x)
    istextmime(mime) || throw(MethodError(display, (d, mime, x)))
    show(d.io, mime, x)
    println(d.io)
end

"`redisplay([d,] [mime,] x)` is like `display`, but lets a display update what it has presented before."
redisplay(x) = on_newest_display(redisplay, x)
redisplay(mime::Union{MIME,AbstractString}, x) = on_newest_display(redisplay, MIME(mime), x)
redisplay(d::AbstractDisplay, x) = display(d, x)
redisplay(d::AbstractDisplay, mime::Union{MIME,AbstractString}, x) = display(d, mime, x)

# A display declines a value by having no method for it, or by throwing as if it had none.
function on_newest_display(present::Function, args...)
    for at in lastindex(DISPLAYS):-1:1
        try
            return present(DISPLAYS[at], args...)
        catch problem
            problem isa MethodError && (problem.f === display || problem.f === show && at > 1) || rethrow()
        end
    end
    throw(MethodError(present, args))
end

"`displayable([d,] mime)` says whether a display, or any that has been pushed, takes a format."
displayable(mime::Union{MIME,AbstractString}) = any(d -> displayable(d, MIME(mime)), DISPLAYS)
displayable(d::AbstractDisplay, mime::AbstractString) = displayable(d, MIME(mime))
displayable(::AbstractDisplay, ::MIME) = false
displayable(::TextDisplay, mime::MIME) = istextmime(mime)

const OTHER_TEXT_FORMATS = """
    application/atom+xml application/ecmascript application/javascript application/json application/julia
    application/postscript application/rdf+xml application/rss+xml application/x-latex application/xhtml+xml
    application/xml application/xml-dtd image/svg+xml model/vrml model/x3d+vrml model/x3d+xml
    """

"`istextmime(mime)` says whether a format is text."
istextmime(mime::AbstractString) = istextmime(MIME(mime))
istextmime(mime::MIME) = startswith(string(mime), "text/") || string(mime) in split(OTHER_TEXT_FORMATS)
istextmime(::PlainText) = true

"`Text(content)` is shown as its content is printed. The content may be a function that writes to a stream."
struct Text{T}
    content::T
end

"`HTML(content)` is like `Text`, for the format `text/html`."
struct HTML{T}
    content::T
end

print_content(io::IO, content) = content isa Function ? content(io) : print(io, content)
show(io::IO, text::Text) = print_content(io, text.content)
show(io::IO, ::MIME{make_symbol("text/html")}, html::HTML) = print_content(io, html.content)

"`text\"...\"` is a `Text`."
macro text_str(content)
    return Text(content)
end

"`html\"...\"` is an `HTML`."
macro html_str(content)
    return HTML(content)
end
