struct Ord{T}
    lo::T
    hi::T
    function Ord{T}(lo, hi) where {T}
        lo <= hi || throw(ArgumentError("order"))
        new(lo, hi)
    end
    Ord(lo::T, hi::T) where {T} = Ord{T}(lo, hi)
    Ord(x; width = 1) = new{typeof(x)}(x, x + width)
    global unchecked(lo, hi) = new{Int}(lo, hi)
    helper(x) = -x
    Ord() = new{Int}(helper(1), 0)
    (::Type{Ord{T}})(s::String) where {T} = new{T}(parse(T, s), parse(T, s))
    Base.zero(::Type{Ord{T}}) where {T} = new{T}(0, 0)
end
println(Ord(1, 2), Ord(1.0; width = 2), unchecked(2, 1), Ord(), Ord{Int}("3"), zero(Ord{Float32}))
mutable struct Counter
    id::Int
    let next = 0
        Counter() = new(next += 1)
    end
end
Counter(); println(Counter())
struct Splat; a; b; Splat(xs...) = new(xs...); end
println(Splat(1, 2))
struct WithIf
    a::Int
    @static if true
        b::Int
    end
end
println(WithIf(1, 2))
