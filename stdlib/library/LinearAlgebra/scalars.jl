# Numbers as matrices of one element.

issymmetric(x::Number) = x == x
ishermitian(x::Number) = x == conj(x)
isposdef(x::Number) = isreal(x) && real(x) > 0
isdiag(::Number) = true
istriu(::Number) = true
istril(::Number) = true
rank(x::Number) = iszero(x) ? 0 : 1
cond(x::Number, p::Real = 2) = iszero(x) ? oftype(norm(x), Inf) : one(norm(x))
opnorm(x::Number, p::Real = 2) = norm(x, p)
logabsdet(x::Number) = (log(abs(x)), sign(x))
pinv(x::Number) = isfinite(inv(x)) ? inv(x) : zero(inv(x))
svdvals(x::Number) = abs(x)
eigvals(x::Number) = isreal(x) ? real(x) : x
lu(x::Number; kw...) = lu(fill(x, 1, 1); kw...)
cholesky(x::Number; kw...) = cholesky(fill(x, 1, 1); kw...)
qr(x::Number) = qr(fill(x, 1, 1))
svd(x::Number; kw...) = svd(fill(x, 1, 1); kw...)
schur(x::Number) = schur(fill(x, 1, 1))
eigen(x::Number) = eigen(fill(x, 1, 1))
