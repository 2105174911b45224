# A package that holds an overlay.

"Limits how often code may call a function, at any depth."
module Budgets

export Budget, OverBudget, spent

"`Budget(f, limit)` is an overlay under which the call of `f` after the first `limit` throws `OverBudget`."
mutable struct Budget{F} <: Overlay
    const f::F
    const limit::Int
    calls::Int
end

Budget(f, limit::Integer) = Budget(f, Int(limit), 0)

"`spent(budget)` is the number of calls so far."
spent(budget::Budget) = budget.calls

"A function was called more often than its `Budget` allows."
struct OverBudget <: Exception
    budget::Budget
end

Base.showerror(io::IO, problem::OverBudget) =
    print(io, problem.budget.f, " was called more than ", problem.budget.limit, " times")

# Only calls of `f` fit this signature, so all other code runs as it does outside the overlay.
function prehook(budget::Budget{F}, ::F, args...) where {F}
    budget.calls < budget.limit || throw(OverBudget(budget))
    budget.calls += 1
end

end
