module ECS

export World, spawn!, each, @system

struct World
    stores::IdDict{DataType,Any}
    next::Base.RefValue{Int}
end
World() = World(IdDict(), Ref(0))
store(w::World, ::Type{C}) where {C} = get!(Dict{Int,C}, w.stores, C)::Dict{Int,C}

function spawn!(w::World, components...)
    id = w.next[] += 1
    foreach(c -> w[id] = c, components)
    id
end
Base.setindex!(w::World, c::C, id::Int) where {C} = store(w, C)[id] = c
Base.getindex(w::World, id::Int, C::Type) = store(w, C)[id]
Base.delete!(w::World, id::Int) = foreach(Base.Fix2(delete!, id), values(w.stores))

each(w::World, Cs::Type...) = ((id, map(C -> w[id, C], Cs)) for id in sort!(collect(mapreduce(C -> keys(store(w, C)), intersect, Cs))))

macro system(def)
    call, body = def.args
    name, params... = call.args
    types = [p.args[end] for p in params]
    quote
        function $(esc(name))($(esc(:world))::World)
            update($(esc(:id)), $(esc.(params)...)) = $(esc(body))
            for (id, components) in each($(esc(:world)), $(esc.(types)...))
                result = update(id, components...)
                result isa Union{$(esc.(types)...)} && ($(esc(:world))[id] = result)
            end
        end
    end
end

end

using .ECS

for name in (:Position, :Velocity)
    @eval struct $name
        value::Complex{Int}
    end
end
mutable struct Health
    points::Int
end
struct Poisoned end

@system move(p::Position, v::Velocity) = Position(p.value + v.value)
@system function bounce((; value)::Position, v::Velocity)
    abs(real(value)) >= 3 ? Velocity(-conj(v.value)) : nothing
end
@system function poison(h::Health, ::Poisoned)
    (h.points -= 4) > 0 && return
    println("entity $id dies")
    delete!(world, id)
end

world = World()
spawn!(world, Position(0), Velocity(1 + im), Health(10))
spawn!(world, Position(2im), Velocity(-2), Health(10), Poisoned())
spawn!(world, Position(5))
for tick in 1:5
    foreach(system -> system(world), (move, bounce, poison))
    println(tick, ": ", join(("$id@$(p.value)" for (id, (p,)) in each(world, Position)), ", "))
end
