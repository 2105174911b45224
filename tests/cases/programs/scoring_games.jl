# Scores of games: darts, dice, bowling, allergies and resistors.
using Test
darts(x, y) = (r = abs(x + y * im); r ≤ 1 ? 10 : r ≤ 5 ? 5 : r ≤ 10 |> Int)
const POINTS = Dict(c => p for (letters, p) in ["AEIOULNRST" => 1, "DG" => 2, "BCMP" => 3, "FHVWY" => 4, "K" => 5, "JX" => 8, "QZ" => 10] for c in letters)
scrabble(word) = mapreduce(c -> get(POINTS, uppercase(c), 0), +, word; init=0)
const ALLERGENS = ("eggs", "peanuts", "shellfish", "strawberries")
allergies(score) = Set(a for (a, bit) in zip(ALLERGENS, digits(Bool, score % 16, base=2, pad=4)) if bit)
function label(colors)
    a, b, zeros = indexin(colors, split("black brown red orange yellow green blue violet grey white")) .- 1
    value = (10a + b) * 10^zeros
    k = value == 0 ? 0 : floor(Int, log(1000, value))
    scaled = value / 1000^k
    "$(isinteger(scaled) ? Int(scaled) : scaled) $(("", "kilo", "mega", "giga")[k+1])ohms"
end
function grains(square)
    1 ≤ square ≤ 64 || throw(DomainError(square, "no such square"))
    UInt64(2)^(square - 1)
end
function rebase(ds, from, to)
    min(from, to) < 2 && throw(DomainError((from, to)))
    reverse(digits(foldl((n, d) -> n * from + d, ds; init=0), base=to))
end
for (planet, period) in (:Earth => 1.0, :Mars => 1.8808158)
    @eval $(Symbol(:on, planet))(seconds) = seconds / 31557600 / $period
end

@testset "games" showtiming=false begin
    @test darts.([0, -3.5, 7.1], [0.7, 3.5, -7.1]) == [10, 5, 0]
    @test scrabble("OxyphenButazone") == 41 && scrabble("") == 0
    @test allergies(261) == Set(["eggs", "shellfish"])
    @test label(["orange", "orange", "red"]) == "3.3 kiloohms"
    @test grains(64) == 9223372036854775808
    @test sum(grains, 1:64) == 18446744073709551615 == typemax(UInt64) == big(2)^64 - 1
    @testset "bad square $n" for n in (0, -1, 65)
        @test_throws DomainError grains(n)
    end
    @test_throws DomainError(0, "no such square") grains(0)
    @test rebase([3, 46, 60], 97, 73) == [6, 10, 45]
    @test isapprox(onMars(2129871239), 35.88, atol=0.005)
    @test onEarth(1e9) ≈ 31.69 rtol = 1e-3
    @test round(onEarth(1_000_000_000); digits=2) === 31.69
    @test_skip darts(NaN, 0) == 0
    @test all(≥(0), scrabble.(["a", "1"])) skip = false
end
