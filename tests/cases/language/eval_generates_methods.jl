struct W; v::Int; end
for op in (:+, :-, :*)
    @eval Base.$op(a::W, b::W) = W($op(a.v, b.v))
end
for (name, n) in ((:one_w, 1), (:two_w, 2))
    @eval begin
        $name() = W($n)
        $(Symbol(name, "!"))(x) = x
        export $name
    end
end
import Base: ÷
eval(:(÷(a::W, b::W) = W(a.v ÷ b.v)))
println(one_w() + two_w() * two_w() - one_w(), two_w!(1), W(7) ÷ W(2))
