# Cleans up phone numbers and checks card and book numbers, with test sets.
using Test

function clean(phone)
    digits = replace(phone, r"[\s().+-]" => "")
    m = match(r"^1?([2-9]\d{2}[2-9]\d{6})$", digits)
    isnothing(m) && throw(ArgumentError("invalid number: $phone"))
    m.captures |> only
end

function luhn(code::AbstractString)
    code = filter(!isspace, code)
    (length(code) > 1 && all(isdigit, code)) || return false
    ds = parse.(Int, collect(reverse(code)))
    ds[2:2:end] .= map(d -> d > 4 ? 2d - 9 : 2d, @view ds[2:2:end])
    sum(ds) % 10 == 0
end

struct ISBN <: AbstractString
    digits::String
    function ISBN(s::AbstractString)
        s = replace(s, "-" => "")
        occursin(r"^\d{9}[\dX]$", s) || throw(DomainError(s, "malformed"))
        sum(w * (c == 'X' ? 10 : c - '0') for (w, c) in zip(10:-1:1, s)) % 11 == 0 || throw(DomainError(s, "bad checksum"))
        new(s)
    end
end
Base.iterate(i::ISBN, state::Int=1) = iterate(i.digits, state)
Base.ncodeunits(i::ISBN) = ncodeunits(i.digits)
Base.isvalid(i::ISBN, k::Integer) = isvalid(i.digits, k)
macro isbn_str(s) ISBN(s) end

@testset verbose = true showtiming = false "numbers" begin
    @testset "phone $input" for (input, expected) in ("(223) 456-7890" => "2234567890", "+1 223.456.7890" => "2234567890")
        @test clean(input) == expected
    end
    @testset "invalid phones" begin
        for number in ("123456789", "22234567890", "523-abc-7890")
            @test_throws ArgumentError clean(number)
        end
    end
    @testset "luhn" begin
        @test luhn("059") && luhn("055 444 285")
        @test !luhn("0")
        @test !luhn("055£ 444\$ 285")
    end
    @testset "isbn" begin
        @test isbn"3-598-21508-8" == ISBN("3598215088")
        @test ISBN("3-598-21507-X") isa ISBN
        @test_throws DomainError ISBN("3-598-21508-9")
        @test ISBN("3598215088") != ISBN("359821507X")
    end
end
println(isbn"3-598-21508-8", " ", length(isbn"3-598-21508-8"))
