println(:(:(1 + $(1 + 1))), " ", eval(:(:(1 + $(1 + 1)))), " ", :end, :(=), :+, :(::), :., :&&, :if, repr(:(...)), repr(Symbol("a b")), repr(:(+=)), repr(:?), repr(:$), typeof(:1), typeof(:true), typeof(:(nothing)))
args = [:a, :b]
println(:(f($(args...))), :([$(args...)]), :(($(args...),)), :(g(; $(args...))), :(x.$(args[1])), :("s$($(args[1]))"), :(import $(args[1]).c), :(@m $(args...)).args[3:end], :($(args[1])::Int = 1))
