# The tags of an array last as long as the array does, and no longer.
using Tagging

struct Label <: TaggingOverlay end
const o = Label()

labelled(size) = @with o [tag(1.0, o, zeros(size))]

kept = labelled(3)
GC.gc()
before = Base.gc_live_bytes()
foreach(_ -> labelled(100_000), 1:100)
GC.gc()
println(Base.gc_live_bytes() - before < 20_000_000, " ", metadata(@with(o, kept[1]), o))
