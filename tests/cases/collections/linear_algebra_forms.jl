# Products, solves and structured matrices.
using LinearAlgebra
include("support/outcome.jl")

const M = [2.0 1; 1 3]
const N = [1 2; 3 4]

@outcome N^5
@outcome N^-1
@outcome inv(N)
@outcome inv([2 0;0 4])
@outcome inv([1//1 2;3 4])
@outcome det(N)
@outcome det([1//2 1;2 3])
@outcome det(big.(N))
@outcome det([2 0 1;1 3 2;1 1 1])
@outcome M\[1, 2]
@outcome N\[5, 6]
@outcome round.([1 1;1 2;1 3]\[1, 2, 2], digits=9)
@outcome round.([1 2 3]\[1], digits=9)
@outcome round.([1 2]/M, digits=9)
@outcome N*I
@outcome N+2I
@outcome I(2)
@outcome Matrix(I, 2, 2)
@outcome Matrix(1.0I, 2, 2)
@outcome Matrix{Float64}(I, 2, 3)
@outcome [N I]
@outcome Diagonal([1, 2])*N
@outcome Diagonal([1, 2])*[1, 1]
@outcome inv(Diagonal([1, 2]))
@outcome Diagonal(N)
@outcome Diagonal([1, 2])^2
@outcome diagm(1=>[1, 2])
@outcome diag(N, 1)
@outcome triu(N)
@outcome tril(N, -1)
@outcome UpperTriangular(N)\[1, 2]
@outcome Symmetric(N)
@outcome Matrix(Tridiagonal([1], [2, 3], [4]))
@outcome Matrix(SymTridiagonal([1, 2], [3]))
@outcome tr(N)
@outcome rank(N)
@outcome rank([1 2;2 4])
@outcome round(cond(N), digits=8)
@outcome round(opnorm(N), digits=8)
@outcome opnorm(N, 1)
@outcome norm(N)
@outcome norm([1, 2], 3)
@outcome norm((3, 4))
@outcome norm([3im, 4])
@outcome norm([1e200, 1e200])
@outcome norm(-2)
@outcome norm([[3], [4]])
@outcome normalize([1, 1])
@outcome normalize([1, 3], 1)
@outcome dot([1im], [1im])
@outcome dot(N, N)
@outcome dot((1, 2), (3, 4))
@outcome dot([1, 2], N, [1, 2])
@outcome cross([1, 0, 0], [0, 1.0, 0])
@outcome kron([1 2], N)
@outcome kron([1, 2], [1, 10])
@outcome mul!(zeros(2), M, [1, 1])
@outcome mul!(ones(2, 2), M, M, 2, 1)
@outcome [1, 2]'*N
@outcome [1, 2]'*N*[1, 2]
@outcome 2*[1, 2]'
@outcome [1, 2]'.+1
@outcome transpose([1, 2])*[1, 2]
@outcome [1, 2]''
@outcome N'N
@outcome [1 2]*[1, 2]
@outcome Any[1 2;3 4]*[1, 1]
@outcome trues(2, 2)*trues(2, 2)
@outcome [1im 2]'
@outcome (ishermitian(M), isposdef(M), isdiag(M), istriu(M))
@outcome round(logdet(M), digits=9)
@outcome round.(pinv([1 2;2 4]), digits=9)
@outcome round.(exp(M), digits=6)
@outcome sum(N', dims=1)
@outcome N'[:, 1]
@outcome N'.+1
@outcome reshape(1:81, 9, 9)*reshape(1:81, 9, 9)|>sum
@outcome [sum(ones(Int, 2, k)*reshape(1:2k, k, 2)) for k in 0:10]
