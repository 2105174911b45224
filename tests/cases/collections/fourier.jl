# Complex vectors: a recursive transform against the matrix of its definition.
using LinearAlgebra
function fft(x)
    n = length(x)
    n == 1 && return complex(float(x))
    even, odd = fft(x[1:2:end]), fft(x[2:2:end]) .* cispi.(-2 * (0:n÷2-1) / n)
    [even + odd; even - odd]
end
x = [1, 2, 3, 4, 0, 0, 0, 0]
F = [exp(-2π * im * j * k / 8) for j in 0:7, k in 0:7]
println(fft(x) ≈ F * x, " ", F'F ≈ 8I, " ", round.(abs.(fft(x)), digits=3), " ", real(conj(fft(conj(fft(x))))) / 8 ≈ x)
σx, σy, σz = [0 1; 1 0], [0 -im; im 0], [1 0; 0 -1]
println(σx * σy == im * σz, " ", ishermitian(σy), " ", tr(σy^2), " ", σy')
H = [1 1; 1 -1] / √2
CNOT = cat(I(2), σx; dims=(1, 2))
bell = CNOT * kron(H, I(2)) * kron([1, 0], [1, 0])
println(round.(abs2.(bell), digits=3), " ", round(bell' * kron(σz, σz) * bell, digits=8))
escape(c) = something(findfirst(z -> abs2(z) > 4, accumulate((z, _) -> z^2 + c, 1:9; init=0c)), 0)
plane = (-2:0.5:0.5)' .+ (-1:0.5:0)im
display(escape.(plane))
display([1 + 2im 3; 4 5.5im])
