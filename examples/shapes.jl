# Plain Julia: structs, multiple dispatch, closures and broadcasting.

using Printf

abstract type Shape end

struct Circle <: Shape
    radius::Float64
end

Base.@kwdef struct Rectangle <: Shape
    width::Float64
    height::Float64 = width
end

area(circle::Circle) = π * circle.radius^2
area(rectangle::Rectangle) = rectangle.width * rectangle.height

shapes = [Circle(1), Rectangle(width = 2), Rectangle(0.5, 3)]
for shape in sort(shapes; by = area)
    @printf("%-10s %.2f\n", nameof(typeof(shape)), area(shape))
end
println("over 2: ", count(area.(shapes) .> 2))

#= prints
Rectangle  1.50
Circle     3.14
Rectangle  4.00
over 2: 2
=#
