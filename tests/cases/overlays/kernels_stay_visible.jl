# Where an overlay watches the arithmetic, a product or a sum is worked out in the language.
using LinearAlgebra

mutable struct Counting <: Overlay
    products::Int
end
prehook(o::Counting, ::typeof(*), ::Float64, ::Float64) = (o.products += 1; nothing)

const SQUARE = ones(10, 10)
for work in (() -> sum(SQUARE * SQUARE), () -> dot(SQUARE, SQUARE))
    counting = Counting(0)
    println(work(), " ", @with(counting, work()), " ", counting.products)
end
