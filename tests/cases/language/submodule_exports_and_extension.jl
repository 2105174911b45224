module Shapes
export area, Shape, Circle, @unit
abstract type Shape end
struct Circle <: Shape; r::Float64; end
function area end
area(c::Circle) = 3 * c.r^2
describe(s::Shape) = "area $(area(s))"
macro unit() :(Circle(1)) end
module Extra
using ..Shapes
import ..Shapes: area
struct Square <: Shape; side; end
area(s::Square) = s.side^2
end
using .Extra: Square
export Square
end
using .Shapes
struct Line <: Shape end
Shapes.area(::Line) = 0
println(Shapes.describe.([Circle(1), Square(2), Line(), @unit]), nameof(parentmodule(Square)), fullname(Shapes.Extra)[end], isconst(Shapes, :area))
