# Constants and docstrings, as introductory exercises test them.
using Test

"The minutes that the dish spends in the oven."
const expected_bake_time = 60

"""
    preparation_time(layers)

Two minutes for each layer.
"""
preparation_time(layers) = 2layers

function order(item; count=1)
    count > 10 && @warn "large order" item count
    count < 1 && @error "nothing ordered"
    @info "ordered $count of $item"
    count
end

@testset showtiming=false verbose=true "kitchen" begin
    @testset "constants" begin
        @test isconst(@__MODULE__, :expected_bake_time)
        @test @isdefined(preparation_time)
        @test !isdefined(@__MODULE__, :remaining_time)
    end
    @testset "docstrings" begin
        @test haskey(Docs.meta(@__MODULE__), Docs.Binding(@__MODULE__, :preparation_time))
        @test Docs.hasdoc(@__MODULE__, :expected_bake_time)
    end
    @testset "logs" begin
        @test_logs (:info, "ordered 1 of egg") order("egg")
        @test_logs (:warn, "large order") (:info, r"^ordered") order("egg", count=12)
        @test (@test_logs (:error,) match_mode = :any order("egg", count=0)) == 0
        @test_logs preparation_time(1)
    end
    @testset "types" begin
        @test typeof(preparation_time(0x02)) == Int
        @test preparation_time(1.5) isa AbstractFloat
        @test eltype(preparation_time.(Int16[1])) <: Integer
        @test hasmethod(order, Tuple{String})
    end
end
