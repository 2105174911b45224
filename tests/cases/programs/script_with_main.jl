#!/usr/bin/env julia
#=
  Counts words. #= Nested comments work. =#
=#
const USAGE = """
    usage: count [--top=N] [--min N] [-v] \
    WORDS...
    """

function parse_options(args; defaults...)
    options, words = Dict{Symbol,Any}(defaults), String[]
    queue = Iterators.Stateful(args)
    for arg in queue
        if arg == "-v"
            options[:verbose] = true
        elseif startswith(arg, "--")
            name, value... = split(arg[3:end], '=')
            key = Symbol(name)
            haskey(options, key) || return nothing
            options[key] = parse(typeof(options[key]), isempty(value) ? popfirst!(queue) : only(value))
        else
            push!(words, arg)
        end
    end
    (; options...), words
end

function report(io::IO, words; top, min, verbose = false)
    counts = mergewith(+, (Dict(lowercase(w) => 1) for w in words if length(w) >= min)...)
    ranked = sort(collect(counts), lt = ((a, m), (b, n)) -> m > n || m == n && a < b)
    for (word, n) in Iterators.take(ranked, top)
        println(io, rpad(word, 6, '.'), n, verbose ? " ($(round(100n / length(words); digits = 1))%)" : "")
    end
end

function run_with(args)
    parsed = parse_options(args; top = 10, min = 1)
    parsed ≡ nothing && (print(USAGE); return 2)
    options, words = parsed
    report(stdout, words; options...)
    0
end

if !isinteractive()
    status = run_with(split("--top=3 -v The cat and the hat and THE bat a --min 2"))
    @show status run_with(["--bogus"])
end
