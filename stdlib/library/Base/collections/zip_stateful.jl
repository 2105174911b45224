# How `zip` steps through sources of which some consume themselves, as a method of `isdone` tells.
# Such a source is asked for an item last, when the others are known to have one, so that it loses none.

# Each state is in a tuple, which is empty before the first step.
struct SparingState{States<:Tuple}
    states::States
end

any_stateful(::Tuple{}) = false
any_stateful(sources::Tuple) = !(isdone(sources[1]) isa Missing) || any_stateful(tuple_tail(sources))

isdone(z::Zip, state::SparingState) =
    any(map((source, own) -> isdone(source, own...) === true, z.sources, state.states))

no_states(::Tuple{}) = ()
no_states(sources::Tuple) = ((), no_states(tuple_tail(sources))...)

function advance_sparingly(sources::Tuple, states::Tuple)
    steps = advance_stateless(sources, states)
    steps === nothing && return nothing
    next = advance_stateful(sources, states, steps)
    return next === nothing ? nothing : (next[1], SparingState(next[2]))
end

# The step of each source, with `missing` for the stateful ones, or `nothing` if any source has ended.
advance_stateless(::Tuple{}, ::Tuple{}) = ()
function advance_stateless(sources::Tuple, states::Tuple)
    done = isdone(sources[1], states[1]...)
    done === true && return nothing
    next = done isa Missing ? iterate(sources[1], states[1]...) : missing
    next === nothing && return nothing
    others = advance_stateless(tuple_tail(sources), tuple_tail(states))
    return others === nothing ? nothing : (next, others...)
end

advance_stateful(::Tuple{}, ::Tuple{}, ::Tuple{}) = ((), ())
function advance_stateful(sources::Tuple, states::Tuple, steps::Tuple)
    next = steps[1] isa Missing ? iterate(sources[1], states[1]...) : steps[1]
    next === nothing && return nothing
    others = advance_stateful(tuple_tail(sources), tuple_tail(states), tuple_tail(steps))
    return joined_steps((next[1], (next[2],)), others)
end
