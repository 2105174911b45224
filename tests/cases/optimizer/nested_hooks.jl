# Hooks that pass calls on keep results typed, through recursion and deep chains of calls.
# tiers: auto
struct Pass{N} <: Overlay end
overdub(o::Pass, f, args...) = recurse(o, f, args...)

twice(x) = x + x
branching(n) = n < 2 ? twice(n) : branching(n - 1) + branching(n - 2)

link_0(x) = x
for k in 1:40
    @eval $(Symbol(:link_, k))(x) = $(Symbol(:link_, k - 1))(x) + 1
end

once(f, n) = @with Pass{1}() f(n)
three_times(f, n) = @with(Pass{1}(), Pass{2}(), Pass{3}(), f(n))

for under in (once, three_times), f in (branching, link_40)
    println(under(f, 5), " ", only(Base.return_types(under, (typeof(f), Int))))
end
