# Spells numbers in Roman numerals and in English.
using Printf

const NUMERALS = zip([1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1], split("M CM D CD C XC L XL X IX V IV I"))

function to_roman(n::Integer)
    0 < n < 4000 || error("$n is out of range")
    sprint() do io
        for (value, letters) in NUMERALS
            q, n = divrem(n, value)
            print(io, letters^q)
        end
    end
end

function from_roman(s)
    values = getindex.(Ref(Dict(zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1000)))), collect(uppercase(s)))
    sum(v < w ? -v : v for (v, w) in zip(values, [values[2:end]; 0]))
end

const SMALL = split("one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
const TENS = ["", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]

function say(n)
    n < 20 && return n == 0 ? "zero" : SMALL[n]
    n < 100 && return TENS[n÷10] * (n % 10 > 0 ? "-" * say(n % 10) : "")
    for (size, name) in (10^9 => "billion", 10^6 => "million", 1000 => "thousand", 100 => "hundred")
        n >= size && return rstrip("$(say(n ÷ size)) $name $(n % size > 0 ? say(n % size) : "")")
    end
end

commas(n) = replace(string(n), r"(?<=[0-9])(?=(?:[0-9]{3})+(?![0-9]))" => ",")
ordinal(n) = string(n, n % 100 in 11:13 ? "th" : get(("st", "nd", "rd"), n % 10, "th"))

for n in (1, 14, 1990, 2024, 3999)
    @printf("%6s %-10s %4i  %s\n", ordinal(n), to_roman(n), from_roman(lowercase(to_roman(n))), uppercasefirst(say(n)))
end
println(commas(987654321123), ": ", say(987654321123))
println(sum(n -> count(isletter, say(n)), 1:1000))
try
    to_roman(0)
catch err
    println(err.msg)
end
