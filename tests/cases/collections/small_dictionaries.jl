# A dictionary behaves the same on both sides of the size at which it gets a table of slots.
function check(size)
    d = Dict{String,Any}()
    model = Pair{String,Any}[]
    for round in 1:6size
        key = string(round * 7 % (size + 3))
        at = findfirst(entry -> entry.first == key, model)
        if at === nothing
            d[key] = round
            push!(model, key => round)
        elseif round % 3 == 0
            delete!(d, key)
            deleteat!(model, at)
        else
            d[key] = [round]
            model[at] = key => [round]
        end
        twin = copy(d)
        twin["other"] = 0
        length(d) == length(model) && all(entry -> d[entry.first] == entry.second, model) || return false
        !haskey(d, "other") && deepcopy(d) == d == delete!(twin, "other") || return false
    end
    return isempty(empty!(d)) && get!(sizehint!(d, size), "again", 1) == 1
end
println(all(check, 1:20))
