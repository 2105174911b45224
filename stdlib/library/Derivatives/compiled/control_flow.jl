# Joining the reversed blocks, and carrying values from the forward pass to them.
#
# Each time a block runs, it pushes one record on a stack of its own, and its reverse pops that.
# The record says which branch led to the block, and has the values that only this block's reverse needs.
# A value that other blocks need is kept in a slot, so that a loop doesn't save what was computed before it.
# The record of its own block then has the value that it replaces, and the last record has the final one.
# A loop that counts needs neither the branch nor its counter in a record, since the reverse pass can count back.

# One branch into a block.
struct Edge
    from::Block
    # Its place among the branches of `from`.
    position::Int
    args::Vector{Any}
end

struct ReversedBlock
    target::Block
    # The adjoints of the block's arguments.
    adjoints::Vector{Adjoints}
    edges::Vector{Edge}
end

function transform_method!(derived::Derived, t::Transformation)
    entry = block(t.back, 1)
    seed = argument!(entry)
    reversed = Vector{ReversedBlock}(undef, length(t.is_live))
    for b in Iterators.reverse(reverse_postorder(t))
        reversed[b.id] = reverse_block!(t, b, seed)
    end
    is_silent = Bool[t.is_live[id] && does_nothing(t, reversed[id], id) for id in eachindex(reversed)]
    # A recursive call is never silent, so none has been left to call a missing function.
    derived.is_inert = !t.shares_shadows && all(b -> is_silent[b.id], t.live)
    derived.is_inert && return
    link_blocks!(t, reversed, is_silent)
    foreach(slots -> slots === nothing || foreach(slot -> push!(entry, Expr(:store, slot, NO_ADJOINT)), slots), t.adjoint_slots)
    branch!(entry, reversed[end].target)
    derived.forward = func(t.ir)
    derived.reverse = func(t.back)
    return
end

# A block comes after all that dominate it.
function reverse_postorder(t::Transformation)
    order, is_seen, path = Block[], map(!, t.is_live), [(t.live[1], successors(t.live[1]))]
    is_seen[1] = true
    while !isempty(path)
        b, waiting = path[end]
        if isempty(waiting)
            push!(order, pop!(path)[1])
        elseif !is_seen[waiting[end].id]
            is_seen[waiting[end].id] = true
            push!(path, (waiting[end], successors(waiting[end])))
        else
            pop!(waiting)
        end
    end
    return reverse!(order)
end

function reverse_block!(t::Transformation, b::Block, seed::Variable)
    r = Reversal(t, b, block!(t.back), Pair{Variable,Adjoints}[], Pair{Variable,Any}[])
    # What is passed on to the next block gets its adjoint through a slot.
    for way in branches(b), passed in way.args
        t.is_live[way.block] && is_active(t, passed) && slots_of(t, passed)
    end
    if b === t.live[end]
        result = arguments(b)[1]
        count = t.is_active[result.id] ? t.widths[result.id] : 0
        accumulate!(r, result, Any[emit!(r, xcall(get, seed, k, NO_ADJOINT)) for k in 1:count])
    end
    # The list leaves out the look-ups that later blocks have put here.
    for v in reverse!(filter(v -> v.id <= length(t.statements), keys(b)))
        reverse_statement!(r, v)
    end
    adjoints = Adjoints[take_adjoints!(r, v) for v in (b.id == 1 ? t.parameters : arguments(b))]
    foreach(((v, dx),) -> add_to_slots!(t, r.target, v, dx), r.pending)
    edges = Edge[Edge(from, position, way.args) for from in unique(predecessors(b))
                 for (position, way) in enumerate(branches(from)) if way.block == b.id]
    return ReversedBlock(r.target, adjoints, edges)
end

does_nothing(t::Transformation, reversed::ReversedBlock, id::Int) = length(reversed.target) == 0 && isempty(t.saved[id])

# The earliest block from which the way to `b` leads through silent blocks alone, and nowhere else.
# The reverse pass goes straight there, so a loop or a condition on integers leaves no record.
function shortcut(t::Transformation, reversed::Vector{ReversedBlock}, is_silent::Vector{Bool}, parents::Vector, b::Block)
    all(is_zero, reversed[b.id].adjoints) || return nothing
    found, start = nothing, parents[b.id]
    between, waiting = Block[], Block[edge.from for edge in reversed[b.id].edges]
    while start !== nothing
        while !isempty(waiting)
            next = pop!(waiting)
            (next === start || next in between) && continue
            is_silent[next.id] || return found
            push!(between, next)
            foreach(edge -> push!(waiting, edge.from), reversed[next.id].edges)
        end
        stays_between(next) = next === b || !t.is_live[next.id] || next in between
        all(from -> from === b || all(stays_between, successors(from)), between) && (found = start)
        push!(waiting, start)
        start = parents[start.id]
    end
    return found
end

# For each block that the reverse pass visits, the edges by which it goes on. The others have `nothing`.
function ways_back(t::Transformation, reversed::Vector{ReversedBlock}, is_silent::Vector{Bool})
    parents = dominators(t.ir)
    ways, waiting = Any[nothing for _ in eachindex(reversed)], Block[t.live[end]]
    while !isempty(waiting)
        b = pop!(waiting)
        ways[b.id] === nothing || continue
        start = b.id == 1 ? nothing : shortcut(t, reversed, is_silent, parents, b)
        ways[b.id] = start === nothing ? reversed[b.id].edges : Edge[Edge(start, 0, [])]
        foreach(edge -> push!(waiting, edge.from), ways[b.id])
    end
    return ways
end

# An argument of a loop's header that goes up by `step` from `start`. The edge at `entry` leads into the loop.
struct Counter
    value::Saved
    start::Saved
    step::Int
    entry::Int
end

function find_counter!(t::Transformation, b::Block, edges::Vector{Edge})
    length(edges) == 2 || return nothing
    for entry in 1:2, (v, start, next) in zip(arguments(b), edges[entry].args, edges[3-entry].args)
        expr = next isa Variable ? t.statements[next.id] : nothing
        counts = isexpr(expr, :primitive, 3) && expr.args[1] === add_int && expr.args[2] === v && expr.args[3] isa Int
        counts && expr.args[3] != 0 && t.types[v.id] === Int && !dominates(b, edges[entry].from) || continue
        before = edges[entry].from
        counter = Counter(saved!(t, v, Int, b.id), saved!(t, push!(before, start), Int, before.id), expr.args[3], entry)
        counter.value.is_shared = counter.start.is_shared = true
        return counter
    end
    return nothing
end

function link_blocks!(t::Transformation, reversed::Vector{ReversedBlock}, is_silent::Vector{Bool})
    ways = ways_back(t, reversed, is_silent)
    visited = filter(b -> ways[b.id] !== nothing, t.live)
    counters = Any[ways[id] === nothing ? nothing : find_counter!(t, block(t.ir, id), ways[id]) for id in eachindex(ways)]
    records = Record[Record() for _ in ways]
    is_in_loop = fill(false, length(ways))
    foreach(ids -> is_in_loop[ids] .= true, ir_loops(t.ir))
    for b in visited, saved in t.saved[b.id]
        counter = counters[b.id]
        # The value that a counter replaces is saved once, before its loop.
        keeper = counter !== nothing && counter.value === saved ? ways[b.id][counter.entry].from : b
        saved.is_shared ? share!(t, saved, b, is_in_loop[keeper.id] ? keeper : nothing, records) :
        add_field!(records[b.id], saved.value, saved, false)
    end
    for b in visited
        own, edges, counter = reversed[b.id], ways[b.id]::Vector{Edge}, counters[b.id]
        choice = counter === nothing && length(edges) > 1 ? add_edge_number!(t, b, edges, records[b.id]) : counter
        carry!(t, b, own.target, records[b.id])
        b.id == 1 ? return!(own.target, primitive(tuple, operands_of(reduce(vcat, own.adjoints))...)) :
        branch_back!(t, own, edges, choice, reversed)
    end
    foreach(b -> ways[b.id] === nothing && return!(reversed[b.id].target, nothing), t.live)
end

# Keeps a value of the block `home` in a slot of the forward pass. The record of `keeper` gets the value that it replaces.
function share!(t::Transformation, saved::Saved, home::Block, keeper::Union{Nothing,Block}, records::Vector)
    slot, exit = slot!(t.ir), t.live[end]
    pushfirst!(t.ir, Expr(:store, slot, placeholder(saved.type)))
    keeper === nothing || add_field!(records[keeper.id], push!(keeper, Expr(:load, slot)), saved, true)
    push!(home, Expr(:store, slot, saved.value))
    add_field!(records[exit.id], push!(exit, Expr(:load, slot)), saved, false)
end

# What a slot holds before its value is first computed.
placeholder(T::Type) = T === Shadow ? NO_SHADOW : zero(T)

const NO_SHADOW = Float64[]

struct RecordField
    value::Variable
    type::Type
    # Where the reverse pass puts it, and whether it does so after the block's own code.
    slot::Int
    is_restored_last::Bool
end

const Record = Vector{RecordField}

add_field!(record::Record, value::Variable, saved::Saved, is_last::Bool) =
    push!(record, RecordField(value, saved.type, saved.slot, is_last))

# Each branch into the block passes its own number. The result is the slot in which the reverse pass finds it.
function add_edge_number!(t::Transformation, b::Block, edges::Vector{Edge}, record::Record)
    slot = slot!(t.back)
    push!(record, RecordField(argument!(b), Int, slot, false))
    for (number, edge) in enumerate(edges)
        ways = branches(edge.from)
        push!(ways[edge.position].args, number)
        clearbranches!(edge.from)
        foreach(way -> branch!(edge.from, way.block, way.args...; unless = way.condition), ways)
    end
    return slot
end

# A longer tuple would not lie inline in its vector.
const MOST_RECORD_FIELDS = 16

function carry!(t::Transformation, b::Block, target::Block, record::Record)
    for fields in Iterators.partition(record, MOST_RECORD_FIELDS)
        T = Tuple{(field.type for field in fields)...}
        stack = Stack{T}(T[], 0)
        push!(t.derivation.stacks, stack)
        push!(b, primitive(array_push!, stack.items, primitive(tuple, (field.value for field in fields)...)))
        popped = pushfirst!(target, xcall(popped!, stack, stack.items))
        for (k, field) in enumerate(fields)
            restoring = Expr(:store, field.slot, primitive(getfield, popped, k))
            field.is_restored_last ? push!(target, restoring) : insertafter!(t.back, popped, restoring)
        end
    end
end

# The code that says whether the forward pass came by the edge of this number.
came_by(slot::Int, number::Int) = primitive(eq_int, Expr(:load, slot), number)

function came_by(counter::Counter, number::Int)
    return primitive(number == counter.entry ? eq_int : ne_int, Expr(:load, counter.value.slot), Expr(:load, counter.start.slot))
end

function branch_back!(t::Transformation, own::ReversedBlock, edges::Vector{Edge}, choice, reversed::Vector{ReversedBlock})
    from = own.target
    for (number, edge) in enumerate(edges)
        way = block!(t.back)
        for (passed, adjoints) in zip(edge.args, own.adjoints)
            is_active(t, passed) && add_to_slots!(t, way, passed, adjoints)
        end
        if choice isa Counter && number != choice.entry
            push!(way, Expr(:store, choice.value.slot, primitive(add_int, Expr(:load, choice.value.slot), -choice.step)))
        end
        branch!(way, reversed[edge.from.id].target)
        number == length(edges) && return branch!(from, way)
        others = block!(t.back)
        branch!(from, others; unless = came_by(choice, number))
        branch!(from, way)
        from = others
    end
end
