struct M; v::Int; end
Base.:+(a::M, b::M) = M(a.v + b.v)
Base.:(==)(a::M, b::Int) = a.v == b
Base.:-(a::M) = M(-a.v)
import Base: *, <, length
a::M * b::M = M(a.v * b.v)
(<)(a::M, b::M) = a.v < b.v
function Base.:/(a::M, b::M) M(a.v ÷ b.v) end
const plus = Base.:+
(::typeof(plus))(a::M, b::Int) = M(a.v + b)
Base.Int(m::M) = m.v
Base.String(m::M) = "M"
Float64(m::M) = 1.5
Base.Vector{Int}(m::M) = [m.v]
Base.:!(m::M) = "not"
Base.adjoint(m::M) = "adj"
Base.:(:)(a::M, b::M) = a.v:b.v
Base.in(x, m::M) = x == m.v
Base.Broadcast.broadcastable(m::M) = Ref(m)
println(M(1) + M(2) * M(3), -M(1) == -1, M(1) > M(0), M(4) / M(2), M(1) + 1, Int(M(3)), String(M(1)), Float64(M(1)), Vector{Int}(M(1)), !M(1), M(1)', M(1):M(3), 1 ∈ M(1), 1 ∉ M(1), M(1) .+ [1, 2])
