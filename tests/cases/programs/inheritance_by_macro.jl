const FIELDS = Dict{Symbol,Vector{Any}}()

macro class(header, body)
    name, parent = header isa Symbol ? (header, nothing) : header.args
    own = filter(x -> !(x isa LineNumberNode), body.args)
    FIELDS[name] = fields = vcat(get(FIELDS, parent, []), own)
    abstract(n) = n === nothing ? Any : Symbol(:Abstract, n)
    esc(quote
        abstract type $(abstract(name)) <: $(abstract(parent)) end
        Base.@kwdef mutable struct $name <: $(abstract(name))
            $(fields...)
        end
    end)
end

macro forward(target, functions)
    T, field = target.args[1], target.args[2]
    methods = [:($f(x::$T, args...; kw...) = $f(getfield(x, $field), args...; kw...)) for f in functions.args]
    esc(Expr(:block, methods..., nothing))
end

@class Account begin
    owner::String
    balance::Rational{Int} = 0
end
@class Savings <: Account begin
    rate::Rational{Int} = 1 // 50
end
@class Junior <: Savings begin
    limit::Int = 20
end

function withdraw!(a::AbstractAccount, amount)
    amount > a.balance && throw(DomainError(amount, "not enough money"))
    a.balance -= amount
    a
end
withdraw!(a::AbstractJunior, amount) = @invoke withdraw!(a::AbstractSavings, min(amount, a.limit))
month_end!(a::AbstractAccount) = a
month_end!(a::AbstractSavings) = (a.balance *= 1 + a.rate; a)
Base.:(==)(a::T, b::T) where {T<:AbstractAccount} = all(f -> getfield(a, f) == getfield(b, f), fieldnames(T))

struct Bank
    accounts::Vector{AbstractAccount}
end
@forward Bank.accounts (Base.length, Base.iterate, Base.getindex, Base.push!, Base.sort!, Base.lastindex)

bank = Bank([Account(owner = "A", balance = 70), Savings(owner = "S", balance = 100)])
push!(bank, Junior(; owner = "J", balance = 75, limit = 10))
for account in bank
    withdraw!(account, 50) |> month_end! |> println
end
sort!(bank; by = a -> a.balance, rev = true)
println([a.owner for a in bank], " ", bank[end] == Account("A", 20), " ", supertype(AbstractJunior), " ", fieldnames(Junior))
try withdraw!(bank[end], 21) catch e; println(e.val, " ", e.msg) end
