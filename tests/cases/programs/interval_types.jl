# Parsing and showing a program's own types, in containers and in strings.
struct Money
    cents::Int
    currency::Symbol
end
Base.show(io::IO, m::Money) = print(io, m.cents ÷ 100, '.', string(m.cents % 100, pad=2), ' ', m.currency)
Base.show(io::IO, ::MIME"text/plain", m::Money) = get(io, :compact, false) || haskey(io, :typeinfo) ? show(io, m) : print(io, "Money:\n  ", m)
Base.:+(a::Money, b::Money) = a.currency == b.currency ? Money(a.cents + b.cents, a.currency) : error("cannot add $(a.currency) and $(b.currency)")
Base.:*(k::Real, m::Money) = Money(round(Int, k * m.cents), m.currency)
Base.zero(m::Money) = Money(0, m.currency)
Base.isless(a::Money, b::Money) = a.cents < b.cents
function Base.tryparse(::Type{Money}, s::AbstractString)
    m = match(r"^(\d+)\.(\d\d) ?([A-Z]{3})$", s)
    m === nothing ? nothing : Money(parse(Int, m[1] * m[2]), Symbol(m[3]))
end
const EUR = Money(100, :EUR)

wallet = [2.5EUR, tryparse(Money, "10.05 EUR"), 1 // 3 * EUR]
println(wallet, " ", sum(wallet), " ", extrema(wallet), " ", tryparse(Money, "ten"))
display(wallet); display(EUR)
println("$(EUR) $(repr(EUR)) $(string(EUR, "!")) $(Dict(:a => EUR)) $((EUR, 1)) $(Some(EUR)) $(lpad(EUR, 10))")
println(cumsum(wallet), " ", iszero(0EUR), " ", clamp(5EUR, EUR, 2EUR), " ", EUR < 2EUR, " ", summary(wallet))
struct Plain{T}
    a::T
    b::Vector{Float32}
    c::Char
end
println(Plain("x\n", [1.5f0], '\t'), " ", Plain(0x01 // 0x02, Float32[], 'é'), " ", [Plain(nothing, [2f0], 'c')])
