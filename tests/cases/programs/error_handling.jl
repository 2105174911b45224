# Tests of the errors that functions throw, in every form.
using Test
struct ValidationError <: Exception
    field::Symbol
    msg::String
end
Base.showerror(io::IO, e::ValidationError) = print(io, "invalid $(e.field): $(e.msg)")

struct Queen
    row::Int
    col::Int
    Queen(r, c) = all(∈(0:7), (r, c)) ? new(r, c) : throw(ValidationError(r in 0:7 ? :col : :row, "off the board"))
end
attacks(a::Queen, b::Queen) = a.row == b.row || a.col == b.col || abs(a.row - b.row) == abs(a.col - b.col)
safe_div(a, b) = try a ÷ b catch e; e isa DivideError ? missing : rethrow() end

function cases()
    @test attacks(Queen(2, 2), Queen(0, 4))
    @test !attacks(Queen(2, 4), Queen(6, 6))
end

results = @testset "errors" showtiming = false verbose = true begin
    @testset cases()
    @testset "forms" begin
        @test_throws ValidationError Queen(8, 0)
        @test_throws ValidationError(:col, "off the board") Queen(0, -1)
        @test_throws r"invalid row" Queen(9, 9)
        @test_throws ["invalid", "board"] Queen(9, 9)
        @test_throws startswith("invalid") Queen(9, 9)
        @test_throws Exception Queen("a", 1)
        @test_throws Union{MethodError,ArgumentError} safe_div("a", 1)
        @test_throws ErrorException("plain") error("pl", "ain")
        @test_throws AssertionError @assert false
        @test_throws UndefVarError undefined_name
        @test_throws KeyError(:k) Dict()[:k]
        @test_throws InexactError Queen(1, 1.0).row + Int(0.5)
        @test_throws ErrorException Queen(1, 1).row = 2
        @test_throws StackOverflowError (f = n -> 1 + f(n + 1))(1)
        @test_throws LoadError @eval @no_such_macro
        @test_throws OverflowError factorial(25)
        @test_throws DimensionMismatch [1, 2] .+ [1, 2, 3]
        @test_throws TypeError if 1 end
    end
    @testset let q = Queen(1, 1)
        @test attacks(q, q)
    end
    @test ismissing(safe_div(1, 0))
    @test safe_div(1, 0) === missing
    thrown = @test_throws ValidationError Queen(-1, 0)
    @test thrown.value.field == :row
    @test_nowarn Queen(0, 0)
end
println(results.description, " ", results.n_passed, " ", length(results.results))
