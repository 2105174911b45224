# Times the library's bulk work once it is warm. It runs unchanged in Julia.

function report(name, work)
    work()
    seconds = minimum(@elapsed(work()) for _ in 1:25)
    println(rpad(name, 18), lpad(round(1000 * seconds; digits = 2), 8), " ms")
end

function tally(keys)
    counts = Dict{eltype(keys),Int}()
    for key in keys
        counts[key] = get(counts, key, 0) + 1
    end
    return length(counts)
end

function main()
    numbers = [i * 48271 % 1_000_003 for i in 1:40_000]
    lines = [join(numbers[i:i+7], ' ') for i in 1:8:length(numbers)]
    text = join(lines, '\n')
    words = split(text)
    strings = String.(words)
    points = [(n % 300, n ÷ 300 % 300) for n in numbers]
    fractions = sin.(numbers)

    report("sort integers", () -> sort(numbers))
    report("sort strings", () -> sort(strings))
    report("sort floats", () -> sort(fractions))
    report("sort tuples", () -> sort(points))
    report("sort by", () -> sort(numbers; by = n -> n % 1000))
    report("sort descending", () -> sort(points; by = last, rev = true))
    report("sortperm", () -> sortperm(numbers))
    report("Set of tuples", () -> length(Set(points)))
    report("Dict of integers", () -> tally(numbers))
    report("Dict of strings", () -> tally(strings))
    report("search", () -> count(line -> occursin("999", line), lines) + count("12", text))
    report("split", () -> sum(line -> length(split(line, ' ')), lines))
    report("split at spaces", () -> sum(line -> length(split(line)), lines))
    report("join strings", () -> join(strings, ", "))
    report("join substrings", () -> join(words, ", "))
    report("parse integers", () -> sum(word -> parse(Int, word), words))
    report("parse floats", () -> sum(word -> parse(Float64, word), words))
    report("replace", () -> replace(text, "12" => "twelve"))
    report("match", () -> sum(line -> length(match(r"(\d+) (\d+)", line)[2]), lines))
    report("eachmatch", () -> sum(found -> length(found.match), eachmatch(r"\d+", text)))
    report("read lines", () -> readlines(IOBuffer(text)))
end

main()
