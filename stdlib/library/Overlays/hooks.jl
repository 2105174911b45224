# The hooks that an overlay may define, with their defaults. The compiler asks which methods an overlay adds to them,
# and makes no call where it would only reach a default.

export Overlay, CompilationContext, OverlayError, InvalidIRError
export overdub, prehook, posthook, branchhook, recurse, fallback, canrecurse
export transform, allow_transform, optimize, optimize_inlined, tier, show_after_inference, show_after_optimization, debug
export wrapper_type, intercept_primitive, intercept_call

"Another name for `Overlay`, the supertype of all overlays."
const CompilationContext = Overlay

"`overdub(o, f, args...)` runs in place of each call `f(args...)` under the overlay `o`. By default it is `recurse`."
overdub(o::Overlay, f, args...; kw...) = recurse(o, f, args...; kw...)

"`prehook(o, f, args...)` runs before each call `f(args...)` under the overlay `o`."
prehook(::Overlay, f, args...; kw...) = nothing

"`posthook(o, result, f, args...)` runs after each call `f(args...)` that returns under the overlay `o`."
posthook(::Overlay, result, f, args...; kw...) = nothing

"`branchhook(o, condition)` gets each condition in the program's code under the overlay `o`, and returns what is tested."
branchhook(::Overlay, condition) = condition

"""
`recurse(o, f, args...)` hands a call on from a hook: to the next overlay outward, and after the last to the method,
which runs under the overlays again. `o` takes the place of the hook's overlay, so it can carry new state.
"""
function recurse end

"`fallback(o, f, args...)` makes a call from a hook without the overlay `o`. It is the same as a plain `f(args...)` there."
fallback(::Overlay, f, args...; kw...) = f(args...; kw...)

"`canrecurse(o, f, args...)` says whether that call runs a method under the overlays, which a primitive doesn't."
canrecurse(::Overlay, f, args...) = enters_overlays(f, args...)

"`transform(o, ir)` gets a copy of a method's lowered IR, and returns the IR that runs under the overlay `o`."
transform(::Overlay, ir) = ir

"""
`allow_transform(o, m::Module)` and `allow_transform(o, f, argtypes...)` pick the methods that `transform` gets.
An overlay without a method of its own transforms everything.
"""
allow_transform(::Overlay, subject, argtypes...) = false

"`optimize(o, ir)` gets a method's typed IR before inlining, and returns IR that means the same."
optimize(::Overlay, ir) = ir

"`optimize_inlined(o, ir)` gets a method's typed IR after inlining, and returns IR that means the same."
optimize_inlined(::Overlay, ir) = ir

"`tier(o)` is `:interp` or `:jit` if the overlay picks what runs the code under it, and otherwise `:auto`."
tier(::Overlay) = :auto

"If `show_after_inference(o)` is true, each method that is compiled under `o` prints its typed IR to `stderr`."
show_after_inference(::Overlay) = false

"If `show_after_optimization(o)` is true, each method that is compiled under `o` prints its optimized IR to `stderr`."
show_after_optimization(::Overlay) = false

"If `debug(o)` is true, each step that the overlay takes at compile time is noted on `stderr`."
debug(::Overlay) = false

"""
`wrapper_type(o)` is the type of the wrappers that the program can't see under `o`. Dispatch takes such a value for its
first type parameter, and the method gets the wrapper itself.
"""
wrapper_type(::Overlay) = Union{}

"""
`intercept_primitive(o, call::Type{<:Tuple}, kind)` decides at compile time what runs for each call of a primitive, shown
or quiet: `nothing` leaves it, `:enter` runs its body under the overlays, and a function `g` is called as the hook
`g(o, f, args...)`. `kind` is `:library`, `:program`, `:native` or `:host` (these have no body to enter), or
`:missing` (no method fits).
"""
intercept_primitive(::Overlay, call, kind) = nothing

"""
`intercept_call(o, call::Type{<:Tuple}, kind)` decides at compile time what runs for each call of a method that is written
in the language, shown or quiet. The answers are those of `intercept_primitive`.
`kind` is `:library` or `:program` for a primitive, `:keywords` for another call with keywords, and otherwise `:method`.
"""
intercept_call(::Overlay, call, kind) = nothing
