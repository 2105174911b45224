# Dictionaries and sets changed in place.
stock = Dict{String,Int}()
for item in split("wood iron wood gold wood iron")
    stock[item] = get(stock, item, 0) + 1
end
listing(d) = sort!(["$k=$v" for (k, v) in d])
mergewith!(-, stock, Dict("wood" => 1, "gold" => 1))
filter!(p -> p.second > 0, stock)
map!(x -> 10x, values(stock))
println(listing(stock), " ", sum(values(stock)), " ", "wood" in keys(stock), " ", ("iron" => 20) in stock, " ", pop!(stock, "tin", nothing))
prices = Dict(["wood", "iron", "tin"] .=> [1.5, 4, 2])
println(sum(n * prices[k] for (k, n) in stock), " ", setdiff(keys(prices), keys(stock)), " ", sort(collect(keys(prices) ∩ keys(stock))))
println(getindex.(Ref(prices), ["tin", "wood"]), get.([prices], ["tin", "x"], NaN), haskey.((prices,), ["x"]), findall(>(3), prices))
inverse = Dict(values(prices) .=> keys(prices))
println(inverse[4], " ", reduce((a, b) -> a.second >= b.second ? a : b, prices), " ", minimum(values(prices)), " ", all(>(0) ∘ last, prices))
options(; kw...) = (length(kw), sort(collect(keys(kw))), get(kw, :size, 0), NamedTuple(kw))
println(options(; Dict(:size => 2)..., color=:red))
foods = [Set(["a", "b", "c"]) => ["dairy"], Set(["b", "d"]) => ["dairy", "fish"], Set(["b", "d", "e"]) => ["fish"]]
suspects = Dict{String,Set{String}}()
for (ingredients, allergens) in foods, a in allergens
    intersect!(get!(suspects, a, copy(ingredients)), ingredients)
end
known = Pair{String,String}[]
while !isempty(suspects)
    a = findfirst(s -> length(s) == 1, suspects)
    push!(known, a => only(pop!(suspects, a)))
    setdiff!.(values(suspects), Ref([known[end].second]))
end
println(known, " ", sort([mapreduce(first, union, foods)...]), " ", empty!(stock))
