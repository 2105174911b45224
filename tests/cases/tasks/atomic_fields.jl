# Atomic fields need an ordering, and other fields refuse one.
attempt(f) = println(try repr(f()) catch e; typeof(e) end)
@kwdef mutable struct Stock
    @atomic(count::Int) = 1
    price::Int = 2
end
mutable struct Lazy
    @atomic value::String
    Lazy() = new()
end
s = Stock()
attempt(() -> s.count)
attempt(() -> s.count = 2)
attempt(() -> @atomic s.price)
attempt(() -> @atomic s.price = 1)
attempt(() -> @atomic s.count = 2.0)
attempt(() -> @atomic :monotonic s.count += 3)
attempt(() -> @atomic s.count max 9)
attempt(() -> @atomic min(s.count, 4))
attempt(() -> @atomic s.count += 0.5)
attempt(() -> @atomicswap :acquire_release s.count = 6)
attempt(() -> @atomicreplace s.count 5 => 7)
attempt(() -> @atomicreplace s.count 6 => 7)
attempt(() -> @atomic :release s.count)
attempt(() -> @atomic :acquire s.count = 1)
attempt(() -> (swapfield!(s, :price, 3), modifyfield!(s, :price, +, 1), getfield(s, 2, true), getfield(s, :count, :acquire)))
lazy = Lazy()
attempt(() -> (@atomiconce(lazy.value = "a"), @atomiconce(lazy.value = "b"), lazy.value))
function hot(s)
    failures = 0
    for _ in 1:5000
        @atomic s.count += 1
        try s.count = 0 catch; failures += 1 end
    end
    return s, failures, Base.isfieldatomic(Stock, :count)
end
attempt(() -> hot(s))
