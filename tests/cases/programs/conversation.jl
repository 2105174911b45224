# Exercises on strings: replies, brackets, word problems, diamonds and pig latin.
using Test

function bob(stimulus::AbstractString)
    s = strip(stimulus)
    isempty(s) && return "Fine."
    yelling = any(isuppercase, s) && !any(islowercase, s)
    endswith(s, '?') ? (yelling ? "Calm down." : "Sure.") : yelling ? "Whoa!" : "Whatever."
end

function matching(text)
    s = replace(text, r"[^][(){}]" => "")
    while (t = replace(s, "()" => "", "[]" => "", "{}" => "")) != s
        s = t
    end
    isempty(s)
end

function wordy(problem)
    ops = Dict("plus" => +, "minus" => -, "multiplied" => *, "divided" => ÷)
    tokens = split(replace(problem, r"^What is|\?$| by" => ""))
    isodd(length(tokens)) || throw(ArgumentError("syntax error"))
    foldl(Iterators.partition(tokens[2:end], 2); init=parse(Int, tokens[1])) do total, (op, n)
        get(() -> throw(ArgumentError("unknown operation")), ops, op)(total, parse(Int, n))
    end
end

function diamond(letter::Char)
    half = [join(c == d ? c : '·' for d in [letter:-1:'B'; 'A':letter]) for c in 'A':letter]
    join([half; reverse(half)[2:end]], '\n')
end

piglatin(phrase) = join(map(split(phrase)) do word
    startswith(word, r"[aeiou]|xr|yt") ? word * "ay" : replace(word, r"^([^aeiou]*qu|y|[^aeiouy]+)(.*)" => s"\2\1ay")
end, " ")

transposed(rows) = isempty(rows) ? String[] : rstrip.(join.(zip(rpad.(rows, maximum(length, rows))...)))

@testset showtiming=false "strings" begin
    @testset "$(repr(s))" for (s, reply) in ("ÜMLÄÜTS!" => "Whoa!", "\n\r \t" => "Fine.", "4?  " => "Sure.", "1, 2" => "Whatever.", "WHAT?" => "Calm down.")
        @test bob(s) == reply
    end
    @test matching(raw"\left(\begin{array}{cc} \frac{1}{3} \end{array}\right)")
    @test matching("[({]})") == false
    @test wordy("What is -3 plus 7 multiplied by -2?") == -8
    @test_throws ArgumentError wordy("What is 52 cubed?")
    @test_throws ArgumentError wordy("What is 1 plus plus?")
    @test_throws "unknown" wordy("What is 1 over 2?")
    @test piglatin("quick square rhythm xray yellow") == "ickquay aresquay ythmrhay xrayay ellowyay"
    @test transposed(["ABC", "DE"]) == ["AD", "BE", "C"]
end
println(diamond('C'))
