module Outer
export shout
const NAME = "outer"
shout() = Inner.whisper()
module Inner
import ..Outer
using ..Outer: NAME
whisper() = NAME * string(nameof(@__MODULE__))
end
__init__() = println("init")
end
using .Outer
import .Outer.Inner as I
import .Outer: shout as yell
println(shout(), I.whisper(), yell(), parentmodule(I) === Outer)
