# dynamic: calls inside `try`, of which some throw through several frames and a `finally`.

struct Overdrawn <: Exception
    missing_amount::Int
end

struct Frozen <: Exception end

mutable struct Account
    balance::Int
    attempts::Int
end

function withdraw!(account, amount)
    amount % 101 == 0 && throw(Frozen())
    amount > account.balance && throw(Overdrawn(amount - account.balance))
    account.balance -= amount
end

function transfer!(from, to, amount)
    try
        withdraw!(from, amount)
        to.balance += amount
    finally
        from.attempts += 1
    end
end

function main()
    accounts = [Account(5000, 0) for _ in 1:100]
    seed = 11
    shortfall = frozen = 0
    for _ in 1:2_000_000
        seed = seed * 48271 % 2147483647
        try
            transfer!(accounts[seed%100+1], accounts[seed%9973%100+1], seed % 307)
        catch error
            if error isa Overdrawn
                shortfall += error.missing_amount
            else
                frozen += 1
            end
        end
    end
    println(shortfall, " ", frozen, " ", sum(account -> account.attempts, accounts))
end

main()
