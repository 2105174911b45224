# An overlay that counts how often each line runs, and writes that as LCOV.

export Coverage, line_counts, write_lcov

mutable struct CoveredFile
    const text::String
    const counters::Dict{Int,RefValue{Int}}
    # If its top-level code has run outside the overlay, nothing is known about that.
    has_top_level::Bool
end

"""
`Coverage()` is an overlay that counts how often each line of the program runs, and prints as a table.
`line_counts` gives the counts, and `write_lcov` writes them for other tools.
"""
struct Coverage <: SourceOverlay
    files::Dict{String,CoveredFile}
end

Coverage() = Coverage(Dict{String,CoveredFile}())

count_line!(::Coverage, counter::RefValue{Int}) = counter[] += 1

function transform(o::Coverage, ir)
    isempty(sourcefile(ir)) && return ir
    file = get!(() -> CoveredFile(sourcetext(ir), Dict{Int,RefValue{Int}}(), false), o.files, sourcefile(ir))
    file.has_top_level |= istoplevel(ir)
    for mark in marks(ir)
        if mark.starts_line
            insert!(ir, mark.variable, hookcall(count_line!, get!(() -> Ref(0), file.counters, mark.line)))
        end
    end
    return ir
end

"""
`line_counts(coverage)` maps each file in which code has run to its sorted pairs `line => count`.
A line that has not run counts 0, also in a function that was never called.
"""
function line_counts(o::Coverage)
    return Dict{String,Vector{Pair{Int,Int}}}(name => line_counts(file) for (name, file) in o.files)
end

function line_counts(file::CoveredFile)
    lines = union(statement_lines(file.text; top_level = file.has_top_level), keys(file.counters))
    return Pair{Int,Int}[line => haskey(file.counters, line) ? file.counters[line][] : 0 for line in sort!(lines)]
end

lines_run(counts::Vector{Pair{Int,Int}}) = count(entry -> entry.second > 0, counts)

"`write_lcov(io_or_path, coverage)` writes the `line_counts` in the LCOV format."
function write_lcov(io::IO, o::Coverage)
    for (name, counts) in sort!(collect(line_counts(o)); by = first)
        println(io, "SF:", name)
        for (line, count) in counts
            println(io, "DA:", line, ',', count)
        end
        println(io, "LF:", length(counts), "\nLH:", lines_run(counts), "\nend_of_record")
    end
end

write_lcov(path::AbstractString, o::Coverage) = open(io -> write_lcov(io, o), path, "w")

# What `--coverage` does at the end. Other tools can only use the counts of real files.
function report_coverage(path::String, o::Coverage)
    filter!(entry -> isfile(entry.first), o.files)
    write_lcov(path, o)
    println(stderr, o)
end

function Base.show(io::IO, o::Coverage)
    print(io, "   lines     run  file")
    for (name, counts) in sort!(collect(line_counts(o)); by = first)
        share = isempty(counts) ? 100 : 100 * lines_run(counts) ÷ length(counts)
        print(io, '\n', lpad(length(counts), 8), lpad(share, 7), "%  ", name)
    end
end
