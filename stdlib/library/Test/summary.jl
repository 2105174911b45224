# The table that sums up a test set.

const HEADINGS = ("Pass", "Fail", "Error", "Broken", "Total")

# How many tests passed, failed, threw and are broken.
tally(result) = (0, Int(result isa Fail), Int(result isa Error), Int(result isa Broken))
function tally(set::DefaultTestSet)
    counts = (set.n_passed, 0, 0, 0)
    for result in set.results
        counts = map(+, counts, tally(result))
    end
    return counts
end

has_failures(counts::NTuple{4,Int}) = counts[2] + counts[3] > 0

# Each set that gets a row, after its indented name.
function add_rows!(rows::Vector{Pair{String,DefaultTestSet}}, set::DefaultTestSet, indent::String)
    push!(rows, indent * set.description => set)
    (set.verbose || has_failures(tally(set))) || return rows
    for inner in set.results
        inner isa DefaultTestSet && add_rows!(rows, inner, indent * "  ")
    end
    return rows
end

function duration_text(set::DefaultTestSet)
    minutes, tenths = divrem(round(Int, 10 * (set.time_end - set.time_start)), 600)
    seconds = string(tenths ÷ 10, '.', tenths % 10, 's')
    return minutes == 0 ? seconds : string(minutes, 'm', lpad(seconds, 5, '0'))
end

"`Test.print_test_results(set)` prints the summary of a set."
function print_test_results(set::DefaultTestSet)
    rows = add_rows!(Pair{String,DefaultTestSet}[], set, "")
    name_width = textwidth("Test Summary:")
    for (name, _) in rows
        name_width = max(name_width, textwidth(name))
    end
    totals = with_total(tally(set))
    duration_width = set.showtiming ? textwidth(duration_text(set)) : 0
    function print_row(name::String, cells::Tuple, duration::String)
        print(rpad(name, name_width), " | ")
        for i in 1:5
            (totals[i] > 0 || i == 5) && print(lpad(cells[i], max(length(HEADINGS[i]), ndigits(totals[i]))), "  ")
        end
        println(set.showtiming ? lpad(duration, duration_width) : "")
    end
    print_row("Test Summary:", HEADINGS, "Time")
    for (name, inner) in rows
        counts = with_total(tally(inner))
        print_row(name, ntuple(i -> counts[i] > 0 || i == 5 ? string(counts[i]) : "", 5), duration_text(inner))
    end
end

with_total(counts::NTuple{4,Int}) = (counts..., +(counts...))
