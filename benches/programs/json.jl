# dynamic: writing and parsing JSON, as nested dictionaries and vectors of anything.

function record(id, depth)
    children = depth == 0 ? [] : Any[record(3id + k, depth - 1) for k in 1:3]
    return Dict{String,Any}("id" => id, "name" => "node $id", "open" => isodd(id), "children" => children)
end

emit(io, value::Union{Int,Bool}) = print(io, value)
emit(io, text::String) = print(io, '"', text, '"')

function emit(io, items::Vector)
    print(io, '[')
    for (i, item) in enumerate(items)
        i > 1 && print(io, ',')
        emit(io, item)
    end
    print(io, ']')
end

function emit(io, object::Dict)
    print(io, '{')
    for (i, (key, value)) in enumerate(object)
        i > 1 && print(io, ',')
        emit(io, key)
        print(io, ':')
        emit(io, value)
    end
    print(io, '}')
end

# Returns the value at `i`, and the index after it.
function parse_value(text, i)
    c = text[i]
    if c == '{'
        object = Dict{String,Any}()
        while text[i] != '}'
            key, i = parse_value(text, i + 1)
            object[key], i = parse_value(text, i + 1)
        end
        return object, i + 1
    elseif c == '['
        items = []
        text[i+1] == ']' && return items, i + 2
        while text[i] != ']'
            item, i = parse_value(text, i + 1)
            push!(items, item)
        end
        return items, i + 1
    elseif c == '"'
        stop = findnext('"', text, i + 1)
        return text[i+1:stop-1], stop + 1
    elseif isdigit(c)
        stop = findnext(!isdigit, text, i)
        return parse(Int, text[i:stop-1]), stop
    end
    return c == 't' ? (true, i + 4) : (false, i + 5)
end

function weigh(node)
    total = node["open"] ? node["id"] : length(node["name"])
    for child in node["children"]
        total += weigh(child)
    end
    return total
end

function main()
    bytes = total = 0
    for id in 1:250
        text = sprint(emit, record(id, 6))
        bytes += sizeof(text)
        total += weigh(first(parse_value(text, 1)))
    end
    println(bytes, " ", total)
end

main()
