# A row's multiples keep the order of the factors, which shows with numbers that don't commute.

struct Word <: Number
    text::String
end

Base.:*(a::Word, b::Word) = Word("$(a.text)*$(b.text)")
Base.:/(a::Word, b::Word) = Word("$(a.text)/$(b.text)")
Base.:\(a::Word, b::Word) = Word("$(a.text)\\$(b.text)")
Base.conj(a::Word) = Word(map(c -> isuppercase(c) ? lowercase(c) : uppercase(c), a.text))

x = Word("x")
for row in (transpose([Word("a")]), [Word("a")]')
    println([only(result).text for result in (x * row, row * x, row / x, x \ row)])
end

println(2 * [1, 2]' * [1, 1], " ", (2 \ [2im, 4]') * [1, 1], " ", (1:2)' / 2)
