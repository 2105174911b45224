Base.@pure p(x) = x
Base.@propagate_inbounds q(x) = x
@inline function r(@nospecialize(x), @nospecialize(y::Int = 2))
    @nospecialize
    @fastmath x * y + 1.0
end
Base.@assume_effects :total s() = @noinline p(1)
Base.@nospecializeinfer t(x) = Base.@inline q(x)
@fastmath function u(x)
    s = 0.0
    @inbounds @simd ivdep for i in 1:x
        s += i
    end
    GC.@preserve x s
end
println(p(1), q(2), r(3), s(), t(5), u(3))
