abstract type Event end
Base.@kwdef struct Click <: Event
    x::Int = 0
    y::Int = x
    button::Symbol = :left
end
Base.@kwdef struct Key{T} <: Event
    key::T
    modifiers::Set{Symbol} = Set{Symbol}()
end
struct Quit <: Event end

Base.@kwdef mutable struct Bus
    handlers::Vector{Pair{Type,Function}} = []
    log::Vector{String} = String[]
    running::Bool = true
end

function on(f::Function, bus::Bus, ::Type{E} = Event; once::Bool = false) where {E<:Event}
    local entry
    unsubscribe() = filter!(other -> other !== entry, bus.handlers)
    entry = Pair{Type,Function}(E, once ? (e -> (unsubscribe(); f(e))) : f)
    push!(bus.handlers, entry)
    return unsubscribe
end

function emit!(bus::Bus, events::Event...)
    for event in events, (T, handler) in copy(bus.handlers)
        bus.running || break
        event isa T || continue
        try
            handler(event) === :stop && (bus.running = false)
        catch err
            push!(bus.log, "$(nameof(typeof(event))): $(sprint(showerror, err))")
        end
    end
    bus
end

bus = Bus()
clicks = 0
off = on(bus, Click) do (; x, y, button)
    global clicks += 1
    println("$button click at ($x, $y)")
end
on(e -> println("first key: ", repr(e.key)), bus, Key; once = true)
on(bus, Key{Char}) do e
    :ctrl ∈ e.modifiers && error("ctrl-$(e.key) is not bound")
end
on(_ -> :stop, bus, Quit)

emit!(bus, Click(x = 3), Key(key = :enter), Key(key = 'c', modifiers = Set([:ctrl])), Click(1, 2, :right))
off()
emit!(bus, Click(), Quit(), Key{Char}(key = 'z', modifiers = Set([:ctrl])))
@show clicks bus.log bus.running length(bus.handlers)
@show Click(y = 2) Key(key = "s")
try Key() catch e; println(e) end
