# A method that an inner scope defines joins those of the local function around it.
# tiers: auto
let kind(::Int) = "whole"
    kind(_) = "other"
    println(kind(1), " ", kind(1.5))
end

function describe()
    kind(::Int) = "whole"
    let
        kind(_) = "other"
        return (kind(1), kind(1.5))
    end
end
println(describe())
