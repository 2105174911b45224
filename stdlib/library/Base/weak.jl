# Weak references, and finalizers.

export WeakRef, finalize, finalizer

"""
    WeakRef(x)

A reference that doesn't keep `x` alive. Its field `value` is `x`, or `nothing` once that has been collected.
"""
mutable struct WeakRef
    value::Any

    WeakRef(x = nothing) = new_weak_reference(WeakRef, x)
end

==(a::WeakRef, b::WeakRef) = isequal(a.value, b.value)
==(a::WeakRef, b) = isequal(a.value, b)
==(a, b::WeakRef) = isequal(a, b.value)
==(::WeakRef, ::Missing) = missing
==(::Missing, ::WeakRef) = missing
hash(reference::WeakRef, seed::UInt) = hash(reference.value, seed)

"""
    finalizer(f, x)

Has `f(x)` called some time after the program can no longer reach the mutable object `x`, and gives `x`.
"""
function finalizer(f, x)
    check_finalizable(x)
    add_finalizer!(x, f)
    # A loop that makes such objects has no other place where the dead ones could be finalized.
    run_due_finalizers()
    return x
end

check_finalizable(x) =
    ismutable(x) || x isa String || error("objects of type $(typeof(x)) cannot be finalized because they are not mutable")

"`finalize(x)` runs the finalizers of `x` now. They won't run again."
finalize(x) = run_finalizers_of(x)

# The runtime calls this for each finalizer.
function run_finalizer(f, x)
    try
        f(x)
    catch exception
        println(stderr, "error in running finalizer: ", repr(exception))
    end
    return nothing
end
