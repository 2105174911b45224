# A project that uses the package Budgets to find a function that asks the database too often.

using Budgets

const PRICES = Dict("tea" => 4, "jam" => 3)

query_price(item::String) = PRICES[item]

naive_total(basket::Vector{String}) = sum(query_price, basket)
careful_total(basket::Vector{String}) = sum(item -> query_price(item) * count(==(item), basket), unique(basket))

const BASKET = ["tea", "jam", "tea", "tea"]

for total in (careful_total, naive_total)
    try
        println(total, ": ", @with Budget(query_price, 2) total(BASKET))
    catch problem
        problem isa OverBudget || rethrow()
        println(total, ": ", sprint(showerror, problem))
    end
end
