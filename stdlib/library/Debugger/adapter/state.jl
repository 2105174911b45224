# The requests that look at a stopped program: its tasks, frames and variables.

# A client that asks for no page of a collection gets so many items.
const MOST_ITEMS = 1000

# Named values that a client can expand.
struct Variables
    items::Vector{Pair{Symbol,Any}}
end

reference!(adapter::Adapter, x) = length(push!(adapter.references, x))

function referenced(adapter::Adapter, arguments::Message, name::String, T::Type = Any)
    current_stop(adapter)
    number = argument(arguments, name, Int)
    is_known = number in eachindex(adapter.references) && adapter.references[number] isa T
    return is_known ? adapter.references[number] : error("`$name` $number is unknown")
end

function threads(adapter::Adapter, ::Message)
    numbers = [stack.number for stack in values(SESSION.stacks) if stack.top !== nothing && !istaskdone(stack.task)]
    return (; threads = [(; id, name = id == 1 ? "main" : "task $id") for id in sort!(union(numbers, 1))])
end

function stack_trace(adapter::Adapter, arguments::Message)
    stop = current_stop(adapter)
    thread = argument(arguments, "threadId", Int, stop.frame.stack.number)
    tops = [stack.top for stack in values(SESSION.stacks) if stack.number == thread]
    found = thread == stop.frame.stack.number ? frames(stop) : frames_from(get(tops, 1, nothing))
    shown = page(length(found), argument(arguments, "startFrame", Int, 0), argument(arguments, "levels", Int, 0))
    return (; stackFrames = [frame_details(adapter, found[i]) for i in shown], totalFrames = length(found))
end

# The positions among `total` items that a client asks for. It counts from 0, and a `count` of 0 stands for all.
function page(total::Int, start::Int, count::Int)
    skipped = clamp(start, 0, total)
    return skipped+1:(count > 0 ? skipped + min(count, total - skipped) : total)
end

function frame_details(adapter::Adapter, frame::Frame)
    details = (; id = reference!(adapter, frame), name = display_name(frame), line = 0, column = 0)
    frame.line == 0 && return (; details..., presentationHint = "label")
    line = frame.line - 1 + adapter.first_line
    return (; details..., line, column = adapter.first_column, source = source_details(adapter, frame))
end

function source_details(adapter::Adapter, frame::Frame)
    file = sourcefile(frame)
    name = basename(file)
    isabspath(canonical_path(file)) && return (; name, path = abspath(file))
    text = sourcetext(frame)
    sourceReference = @something findfirst(==(text), adapter.sources) length(push!(adapter.sources, text))
    return (; name, path = file, sourceReference)
end

function source_content(adapter::Adapter, arguments::Message)
    number = argument(arguments, "sourceReference", Int)
    number in eachindex(adapter.sources) || error("this source is unknown")
    return (; content = adapter.sources[number])
end

function scopes(adapter::Adapter, arguments::Message)
    frame = referenced(adapter, arguments, "frameId", Frame)
    stop = current_stop(adapter)
    items = locals(frame)
    if frame === stop.frame
        stop.returned === nothing || push!(items, Symbol("(returned)") => something(stop.returned))
        stop.reason === :exception && push!(items, Symbol("(exception)") => stop.exception)
    end
    scope(name, items) = (; name, variablesReference = reference!(adapter, Variables(items)), expensive = false)
    own = scope(has_locals(frame) ? "Locals" : "Locals (not kept by compiled code)", items)
    return (; scopes = [(; own..., presentationHint = "locals"), scope("Globals", globals(parentmodule(frame)))])
end

function variables(adapter::Adapter, arguments::Message)
    parent = referenced(adapter, arguments, "variablesReference")
    kind = argument(arguments, "filter", String, nothing)
    kind == (is_indexed(parent) ? "named" : "indexed") && return (; variables = [])
    count = argument(arguments, "count", Int, 0)
    positions = page(part_count(parent), argument(arguments, "start", Int, 0), count > 0 ? count : MOST_ITEMS)
    found = Any[variable_details(adapter, name, part) for (name, part) in parts(parent, positions)]
    hidden = part_count(parent) - last(positions)
    count <= 0 && hidden > 0 && push!(found, (; name = "…", value = "$hidden more", variablesReference = 0))
    return (; variables = found)
end

variable_details(adapter::Adapter, name::String, value) =
    (; name, value = brief_text(value), value_details(adapter, value)...)

function value_details(adapter::Adapter, value)
    count = try
        part_count(value)
    catch
        0
    end
    details = (; type = brief_text(typeof(value)), variablesReference = count == 0 ? 0 : reference!(adapter, value))
    return is_indexed(value) ? (; details..., indexedVariables = min(count, typemax(Int32))) : details
end

function evaluate_expression(adapter::Adapter, arguments::Message)
    has_frame = get(arguments, "frameId", nothing) !== nothing
    frame = has_frame ? referenced(adapter, arguments, "frameId", Frame) : current_stop(adapter).frame
    value = evaluate(frame, argument(arguments, "expression", String))
    flush(stdout)
    return (; result = invokelatest(brief_text, value), invokelatest(value_details, adapter, value)...)
end

# Stands for a field or an item that has no value.
struct Undefined end
Base.show(io::IO, ::Undefined) = print(io, "#undef")

is_indexed(value) = value isa Union{AbstractArray,Tuple}

# How many parts a value expands into.
part_count(value) = nfields(value)
part_count(value::Variables) = length(value.items)
part_count(value::Union{AbstractArray,AbstractDict,AbstractSet}) = Int(length(value))
part_count(::Union{AbstractString,Symbol,Type,Module,BigInt,BigFloat}) = 0

# The parts at some positions, as pairs of a name and a value.
function parts(value, positions::UnitRange{Int})
    name(i) = value isa Tuple ? "[$i]" : String(fieldname(typeof(value), i))
    return Pair{String,Any}[name(i) => isdefined(value, i) ? getfield(value, i) : Undefined() for i in positions]
end

parts(value::Variables, positions::UnitRange{Int}) =
    Pair{String,Any}[String(name) => x for (name, x) in value.items[positions]]

function parts(array::AbstractArray, positions::UnitRange{Int})
    indices = CartesianIndices(array)
    name(i) = string('[', join(Tuple(indices[i]), ", "), ']')
    return Pair{String,Any}[name(i) => isassigned(array, i) ? array[i] : Undefined() for i in positions]
end

items_at(collection, positions::UnitRange{Int}) =
    Iterators.take(Iterators.drop(collection, first(positions) - 1), length(positions))

parts(dict::AbstractDict, positions::UnitRange{Int}) =
    Pair{String,Any}[brief_text(key) => x for (key, x) in items_at(dict, positions)]
parts(set::AbstractSet, positions::UnitRange{Int}) =
    Pair{String,Any}["[$i]" => x for (i, x) in zip(positions, items_at(set, positions))]
