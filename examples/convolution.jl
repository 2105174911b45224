# Optimization scopes around an unmodified convolution. `@explain` says what each of them did.

function conv2d(image, kernel)
    out = zeros(size(image) .- size(kernel) .+ 1)
    for j in axes(out, 2), i in axes(out, 1)
        total = 0.0
        for q in axes(kernel, 2)
            for p in axes(kernel, 1)
                total += image[i+p-1, j+q-1] * kernel[p, q]
            end
        end
        out[i, j] = total
    end
    return out
end

fast_conv2d(image, kernel) = @with UnrollLoop(; n = 16), ParallelLoop() conv2d(image, kernel)

image, kernel = rand(200, 200), rand(16, 16)
println("same result: ", fast_conv2d(image, kernel) == conv2d(image, kernel))
@explain fast_conv2d(image, kernel)

#= prints
same result: true
conv2d (jit)
  convolution.jl:8: UnrollLoop: unrolled the loop 16 times
  convolution.jl:5: ParallelLoop: the loop runs on threads when it is long enough
  convolution.jl:5: ParallelLoop declined: the loop does not run on threads: it is inside a loop that runs on threads
  convolution.jl:7: ParallelLoop declined: the loop does not run on threads: it is inside a loop that runs on threads
  convolution.jl:8: ParallelLoop declined: the loop does not run on threads: it is inside a loop that runs on threads
=#
