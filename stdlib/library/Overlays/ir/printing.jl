# IR as text, and its control-flow graph for Graphviz.

export graphviz

Base.show(io::IO, v::Variable) = print(io, '%', v.id)
Base.show(io::IO, b::Block) = print(io, join(block_lines(b.ir)[b.id], '\n'))

function Base.show(io::IO, ir::IR)
    text = chomp(ir_text(ir))
    get(io, :color, false) === true ? join(io, map(coloured, split(text, '\n')), '\n') : print(io, text)
    return nothing
end

function Base.show(io::IO, branch::Branch)
    print(io, "br ", branch.block)
    isempty(branch.args) || print(io, " (", join(map(repr, branch.args), ", "), ')')
    isconditional(branch) && print(io, " unless ", repr(branch.condition))
    return nothing
end

painted(text::AbstractString, code::Int) = "\e[$(code)m$text\e[0m"

# Labels are bold and exits blue. A concrete type is cyan, and one that leaves work for run time is red.
function coloured(line::AbstractString)
    startswith(line, ' ') || return painted(line, 1)
    any(word -> startswith(line, "  " * word), ("br ", "return ", "unreachable")) && return painted(line, 34)
    parts = rsplit(line, " :: "; limit = 2)
    length(parts) == 2 || return String(line)
    return parts[1] * painted(" :: " * parts[2], parts[2] == "Any" || startswith(parts[2], "Union{") ? 31 : 36)
end

# The printed lines of each block. Only a block's label starts in the first column.
function block_lines(ir::IR)
    groups = Vector{String}[]
    for line in split(chomp(ir_text(ir)), '\n')
        startswith(line, ' ') || push!(groups, String[])
        push!(groups[end], line)
    end
    return groups
end

"`graphviz(ir)` is the control-flow graph as DOT text. The edges to exception handlers are dashed."
function graphviz(ir::IR)
    escaped(text) = replace(text, '\\' => "\\\\", '"' => "\\\"")
    io, lines = IOBuffer(), block_lines(ir)
    println(io, "digraph \"", escaped(string(nameof(ir))), "\" {")
    println(io, "  node [shape=box, fontname=monospace];")
    for b in blocks(ir)
        println(io, "  ", b.id, " [label=\"", join(escaped(line) * "\\l" for line in lines[b.id]), "\"];")
        for branch in branches(b)
            label = isconditional(branch) ? " [label=\"unless $(escaped(repr(branch.condition)))\"]" : ""
            println(io, "  ", b.id, " -> ", branch.block, label, ';')
        end
        handler(b) === nothing || println(io, "  ", b.id, " -> ", handler(b).id, " [style=dashed];")
    end
    println(io, '}')
    return String(take!(io))
end
