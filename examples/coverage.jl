# Line coverage: a transform marks the lines that ran, and reflection lists those that could.

module Shipping
surcharge(weight) = weight * 2

function price(weight)
    if weight > 20
        return 10 + surcharge(weight)
    end
    return max(weight, 5)
end
end

struct Coverage <: Overlay
    lines::Set{Int}
end

mark!(o::Coverage, line) = push!(o.lines, line)

allow_transform(::Coverage, m::Module) = m == Shipping

function transform(::Coverage, ir)
    for (v, st) in ir
        iscall(st) && insert!(ir, v, hookcall(mark!, st.line))
    end
    return ir
end

methods_reached = code_lowered(Shipping.price, (Int,); recursive = true)
coverable = Set(st.line for ir in methods_reached for (_, st) in ir if iscall(st))

coverage = Coverage(Set{Int}())
for weight in (3, 30)
    @with coverage Shipping.price(weight)
    println("after ", weight, " kg, lines missed: ", sort(collect(setdiff(coverable, coverage.lines))))
end

#= prints
after 3 kg, lines missed: [4, 8]
after 30 kg, lines missed: Int64[]
=#
