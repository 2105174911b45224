# An overlay's code is made again when something that its hooks have used changes, and only then.
const runs = Ref(0)
function report(label, run)
    before = runs[]
    result = Base.invokelatest(run)
    println(label, ": ", result, runs[] > before ? ", made again" : ", kept")
end

placeholder() = 0
work(x) = x + placeholder()
function fill_in(ir, replacement)
    runs[] += 1
    for (v, st) in ir
        iscall(st, placeholder) && (ir[v] = replacement)
    end
    return ir
end

leaf(x) = 1
leaf(x::Nothing) = 0
# It gets hot, so the hook reaches `leaf` through machine code and a dynamic call.
total(items) = sum(leaf, items)
const items = Any[1, 2.0, "three"]
foreach(_ -> total(items), 1:5000)
const offset = 100
optional(x::String) = 0

struct Fill <: Overlay end
allow_transform(::Fill, ::typeof(work), types...) = true
function transform(::Fill, ir)
    extra = hasmethod(optional, Tuple{Int}) ? 1000 : 0
    late = isdefined(Main, :defined_late) ? 10000 : 0
    return fill_in(ir, total(items) + offset + extra + late)
end
go() = @with Fill() work(0)

report("first", go)
unrelated(x) = 1
unrelated(1)
unrelated(x) = 2
report("an unrelated method", go)
leaf(x::Symbol) = 5
report("a method that the hook's calls don't reach", go)
struct Other <: Overlay end
transform(::Other, ir) = ir
report("another overlay's hook", go)
overdub(::Fill, ::typeof(unrelated), x) = 3
report("a hook for another call", go)
leaf(x::Float64) = 7
report("a method that they reach", go)
const offset = 200
report("a constant", go)
optional(x::Int) = 0
report("a method that the hook has asked about", go)
defined_late = 1
report("a name that the hook has asked about", go)
overdub(::Fill, ::typeof(+), a::Int, b::Int) = -b
report("a hook for a call in the code", go)

# The types that an `optimize` hook sees depend on the callees.
source() = 1
typed(x) = (source(); placeholder())
struct Sizes <: Overlay end
function optimize(::Sizes, ir)
    nameof(ir) == :typed || return ir
    return fill_in(ir, only(sizeof(st.type) for (v, st) in ir if iscall(st, source)))
end
sizes() = @with Sizes() typed(0)
report("types", sizes)
unrelated(x) = 3
report("an unrelated method", sizes)
source() = 1.0f0
report("a callee's result", sizes)
