# Each way to store a new object into an old one, often enough to be compiled.
mutable struct Holder
    any::Any
    text::String
    pair::Tuple{Int,String}
    maybe::Union{Nothing,String}
end

function churn!(holders, short, long, pairs, matrix, queue, d, rounds)
    for k in 1:rounds
        holder = holders[mod1(k, end)]
        holder.any = [string(k)]
        holder.text = string(k)
        holder.pair = (k, string(k))
        holder.maybe = iseven(k) ? string(k) : nothing
        short[mod1(k, end)] = string(k)
        long[mod1(37k, end)] = (string(k), k, k)
        pairs[mod1(91k, end)] = (k, k, string(k))
        matrix[mod1(k, 2), mod1(k, 3)] = string(k)
        push!(queue, string(k))
        length(queue) > 300 && popfirst!(queue)
        k % 50 == 0 && insert!(queue, 20, string(-k))
        k % 70 == 0 && copyto!(long, mod1(k, 900), Any[(string(k), k, k), (string(k), k, k)], 1, 2)
        d[k%11] = string(k)
        delete!(d, (k + 5) % 11)
    end
end

holders = [Holder(nothing, "0", (0, "0"), nothing) for _ in 1:7]
short = fill("0", 6)
long = Any[("0", 0, 0) for _ in 1:1000]
pairs = fill((0, 0, "0"), 1000)
shared = fill("0", 6)
matrix = reshape(shared, 2, 3)
append!(shared, fill("0", 10))
queue = String[]
d = Dict{Int,String}()
GC.gc()
churn!(holders, short, long, pairs, matrix, queue, d, 4000)
GC.gc()

number(text) = parse(Int, text)
println(sum(h -> number(h.any[1]) + number(h.text) + number(h.pair[2]) + number(something(h.maybe, "0")), holders))
println(sum(number, short), " ", sum(number, queue), " ", sum(number, values(d)))
println(all(item -> number(item[1]) == item[2], long), " ", all(item -> number(item[3]) == item[1], pairs))
println(sum(number, matrix))
