abstract type Block end
struct Heading{level} <: Block
    text::String
end
struct Paragraph <: Block
    lines::Vector{String}
end
struct List <: Block
    ordered::Bool
    items::Vector{String}
end
struct Document
    blocks::Vector{Block}
end

function Base.parse(::Type{Document}, source)
    blocks = map(split(strip(source), r"\n{2,}")) do chunk
        lines = split(chunk, '\n')
        if (m = match(r"^(#+) (.*)", chunk)) !== nothing
            hashes, title = m
            Heading{length(hashes)}(title)
        elseif all(startswith(r"(\d+\.|-) "), lines)
            List(isdigit(chunk[1]), last.(split.(lines, ' '; limit = 2)))
        else
            Paragraph(lines)
        end
    end
    Document(blocks)
end
macro doc_str(text)
    parse(Document, text)
end

const HTML_ = MIME"text/html"
inline(s) = replace(s, '<' => "&lt;", '&' => "&amp;", r"\*\*(.+?)\*\*" => s"<b>\1</b>", r"`[^`]+`" => c -> "<code>$(strip(c, '`'))</code>")
function tag(f, io, name; attributes...)
    print(io, '<', name, (" $k=\"$v\"" for (k, v) in attributes)..., '>')
    f()
    print(io, "</", name, '>')
end
Base.show(io::IO, ::HTML_, h::Heading{n}) where {n} = tag(() -> print(io, inline(h.text)), io, "h$n"; id = lowercase(replace(h.text, r"\W+" => "-")))
Base.show(io::IO, ::HTML_, p::Paragraph) = tag(() -> join(io, inline.(p.lines), ' '), io, :p)
Base.show(io::IO, ::HTML_, l::List) = tag(io, l.ordered ? :ol : :ul) do
    for item in l.items
        tag(() -> print(io, inline(item)), io, :li; class = get(io, :item_class, "item"))
    end
end
Base.show(io::IO, mime::HTML_, d::Document) = foreach(b -> (show(io, mime, b); println(io)), d.blocks)
Base.show(io::IO, d::Document) = print(io, "Document(", length(d.blocks), " blocks)")

page = doc"""
    # Fish & Chips

    Serves **two**, if `n < 3`.
    Costs $5.

    ## What you need

    - cod
    - potatoes

    1. fry
    2. eat
    """
println(page, " ", typeof.(page.blocks), " ", showable("text/html", page), " ", showable(MIME("text/html"), 1))
print(repr("text/html", page; context = :item_class => "step"))
