# The tests of Budgets.

using Budgets, Test

fetch_price(item) = length(item)
total(items) = sum(fetch_price, items)

@testset "Budget" begin
    budget = Budget(fetch_price, 3)
    @test (@with budget total(["tea", "jam"])) == 6
    @test spent(budget) == 2
    @test_throws OverBudget @with budget total(["tea", "jam"])
    @test total(fill("tea", 10)) == 30
end
