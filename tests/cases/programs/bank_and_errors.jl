# Exceptions of a program's own, cleanup, assertions and logging.
abstract type BankError <: Exception end
struct InsufficientFunds <: BankError
    needed::Float64
end
struct Closed <: BankError end

mutable struct Account
    const owner::String
    balance::Float64
    open::Bool
end
Account(owner; balance=0) = Account(owner, balance, true)

function withdraw!(a::Account, amount::Real)
    a.open || throw(Closed())
    amount > 0 || throw(DomainError(amount, "amount must be positive"))
    @assert isfinite(amount) "amount of $(a.owner) is not finite"
    amount > a.balance && throw(InsufficientFunds(amount - a.balance))
    a.balance -= amount
end

account = Account("Ada", balance=100)
for amount in Any[30, 500, -1, Inf, "ten", 1//2]
    try
        println("left: ", withdraw!(account, amount))
    catch e
        if e isa BankError
            println(e)
        elseif isa(e, MethodError)
            println("no method for ", typeof.(e.args))
        else
            @warn "failed" amount exception = e
            println(sprint(showerror, e))
        end
    finally
        account.open = account.balance > 69.9
    end
end
println(account)
attempts = (() -> [1, 2][3], () -> Dict(1 => 2)[3], () -> parse(Int, "x1"), () -> div(1, 0), () -> Int8(200), () -> Int(2.5),
    () -> first([]), () -> pop!(Int[]), () -> "é"[2], () -> zeros(2) + zeros(3), () -> (nothing)::Int, () -> throw("text"), () -> @assert 1 > 2)
for attempt in attempts
    try
        attempt()
    catch e
        println(typeof(e), e isa Union{KeyError,DivideError,InexactError,AssertionError,BoundsError,TypeError} ? " | " * first(split(sprint(showerror, e), '\n')) : "")
    end
end
