# Rolls characters for a game, and checks their fields by reflection.
using Test
modifier(score) = fld(score - 10, 2)
ability() = (dice = rand(1:6, 4); sum(dice) - minimum(dice))
Base.@kwdef struct Character
    strength::Int = ability()
    constitution::Int = ability()
    hitpoints::Int = 10 + modifier(constitution)
end
@testset "characters" showtiming = false begin
    @test modifier.(3:6) == [-4, -3, -3, -2]
    @test fieldcount(Character) == 3 && all(==(Int), fieldtypes(Character))
    for _ in 1:50
        c = Character()
        @test all(f -> getproperty(c, f) ∈ 3:18, fieldnames(Character)[1:2])
        @test c.hitpoints == 10 + floor((c.constitution - 10) / 2)
    end
    @test !ismutable(Character()) && isbitstype(Character)
    @test_throws MethodError Character(wisdom=3)
    @test Character(1, 2, 3) === Character(; (:strength => 1, :constitution => 2, :hitpoints => 3)...)
end
