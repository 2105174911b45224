# Compiling a call under an overlay ahead of time.

export jit

"What `jit` returns. It takes arguments of the tuple type `Args`, and calls its function under its overlay."
struct Compiled{Args<:Tuple,O<:Overlay,F} <: Function
    overlay::O
    f::F
    # The argument types that have been compiled for, where `Args` leaves a choice.
    prepared::Set{Type}
end

"""
`jit(o, f, Tuple{types...})` compiles `f` under the overlay `o` now, and returns a function for arguments of these types.
A `Union` is compiled for each member, and another abstract type when a value of it is first passed.
"""
function jit(o::Overlay, f, Args::Type{<:Tuple})
    compiled = Compiled{Args,typeof(o),typeof(f)}(o, f, Set{Type}())
    foreach(types -> prepare!(compiled, types), concrete_choices(type_parameters(Args)))
    return compiled
end

jit(o::Overlay, f, types::Tuple) = jit(o, f, Tuple{types...})

function concrete_choices(types::Tuple)
    isempty(types) && return Tuple[()]
    members = types[1] isa Type ? filter(isconcretetype, union_members(types[1])) : ()
    return Tuple[(T, others...) for T in members for others in concrete_choices(tuple_tail(types))]
end

function prepare!(compiled::Compiled, types::Tuple)
    call = call_type(compiled.f, types)
    call in compiled.prepared && return
    @with compiled.overlay compile_call(call)
    push!(compiled.prepared, call)
    return
end

function (compiled::Compiled{Args})(args...) where {Args}
    args isa Args || throw(MethodError(compiled, args))
    isconcretetype(Args) || prepare!(compiled, map(argument_type, args))
    return @with compiled.overlay compiled.f(args...)
end

Base.show(io::IO, compiled::Compiled{Args}) where {Args} = print(io, "jit(", typeof(compiled.overlay), ", ", compiled.f, ", ", Args, ')')
