# A trace under overlays has the frames that it has without them, and the user's own hooks.
struct Idle <: Overlay end
overdub(o::Idle, f, args...; kw...) = recurse(o, f, args...; kw...)

struct Copying <: Overlay end
transform(::Copying, ir) = copy(ir)

struct Watching <: Overlay end
prehook(::Watching, f, args...) = nothing

inner(x) = error("failed at $x")
middle(xs) = map(inner, xs)
outer(xs) = middle(xs)

function frames(f)
    try
        f()
    catch
        return [frame.func for frame in stacktrace(catch_backtrace()) if !startswith(string(frame.func), '#')]
    end
end

plain = frames(() -> outer([1]))
println(filter(in((:inner, :middle, :outer)), plain))
println(frames(() -> @with(Copying(), Watching(), outer([1]))) == plain)
hooked = frames(() -> @with(Idle(), Copying(), outer([1])))
println(:overdub in hooked, " ", filter(!=(:overdub), hooked) == plain)
