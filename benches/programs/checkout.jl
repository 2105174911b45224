# typed: a simulation of queues, over mutable structs that come and go.

mutable struct Customer
    arrival::Int
    items::Int
    patience::Int
end

mutable struct Till
    queue::Vector{Customer}
    serving::Union{Customer,Nothing}
    speed::Int
    served::Int
    waited::Int
end

mutable struct Shop
    tills::Vector{Till}
    seed::Int
    lost::Int
end

function below!(shop, n)
    shop.seed = shop.seed * 48271 % 2147483647
    return shop.seed % n
end

function arrive!(shop, now)
    customer = Customer(now, below!(shop, 40) + 1, below!(shop, 12) + 1)
    till = argmin(till -> length(till.queue), shop.tills)
    if length(till.queue) > customer.patience
        shop.lost += 1
    else
        push!(till.queue, customer)
    end
end

function work!(till, now)
    if till.serving === nothing
        isempty(till.queue) && return
        till.serving = popfirst!(till.queue)
        till.waited += now - till.serving.arrival
    end
    till.serving.items -= till.speed
    if till.serving.items <= 0
        till.serving = nothing
        till.served += 1
    end
end

function main()
    shop = Shop([Till(Customer[], nothing, k % 3 + 1, 0, 0) for k in 1:8], 2024, 0)
    for now in 1:2_500_000
        below!(shop, 100) < 76 && arrive!(shop, now)
        for till in shop.tills
            work!(till, now)
        end
    end
    println(sum(till.served for till in shop.tills), " ", sum(till.waited for till in shop.tills), " ", shop.lost)
end

main()
