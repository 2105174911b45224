# Pets that meet, through multiple dispatch and a fallback.
using Test
abstract type Pet end
for (T, sound) in ((:Dog, "barks"), (:Cat, "hisses"))
    @eval begin
        struct $T <: Pet
            name::String
        end
        sound(::$T) = $sound
    end
end
name(p::Pet) = p.name
meets(a::T, b::T) where {T<:Pet} = "sniffs"
meets(a::Pet, b::Pet) = sound(a)
meets(::Pet, _) = "runs away"
meets(_, _) = "nothing happens"
encounter(a, b) = "$(name(a)) meets $(name(b)) and $(meets(a, b))."

@testset "pets" showtiming = false begin
    @test encounter(Dog("Rex"), Cat("Tom")) == "Rex meets Tom and barks."
    struct Horse <: Pet
        name::String
    end
    struct Car end
    global name(::Car) = "a car"
    @test encounter(Horse("Ed"), Horse("Al")) == "Ed meets Al and sniffs."
    @test encounter(Cat("Tom"), Car()) == "Tom meets a car and runs away."
    @test_throws MethodError encounter(Horse("Ed"), Dog("Rex"))
    @test length(methods(meets)) == 4
    @test Dog <: Pet && isabstracttype(Pet) && supertype(Horse) == Pet
end
