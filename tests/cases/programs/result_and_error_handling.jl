struct Ok{T}
    value::T
end
struct Err{E<:Exception}
    error::E
end
const Result{T} = Union{Ok{T},Err}

macro attempt(ex)
    :(try Ok($(esc(ex))) catch e; Err(e) end)
end
macro unwrap(ex)
    quote
        r = $(esc(ex))
        r isa Err && return r
        r.value
    end
end

struct ValidationError <: Exception
    field::Symbol
    problems::Vector{String}
end
Base.showerror(io::IO, e::ValidationError) = (print(io, e.field, " is invalid: "); join(io, e.problems, ", ", " and "))

validate(field, x, rules::Pair...) = let failed = [why for (test, why) in rules if !test(x)]
    isempty(failed) ? Ok(x) : Err(ValidationError(field, failed))
end

function parse_user(line)::Result{@NamedTuple{name::String, age::UInt8}}
    fields = strip.(split(line, ';'))
    name = @unwrap validate(:name, String(fields[1]), !isempty => "empty", (s -> length(s) > 2) => "short", (s -> any(isuppercase, s)) => "without a capital")
    age = @unwrap @attempt UInt8(parse(Int, fields[2]))
    Ok((; name, age))
end

report(r::Ok) = "ok $(r.value)"
report(r::Err{ValidationError}) = sprint(showerror, r.error)
report(::Err{E}) where {E<:Union{BoundsError,InexactError}} = "range trouble: $E"
report(r::Err) = "other: $(typeof(r.error))"

foreach(println ∘ report ∘ parse_user, ["Ada; 36", "; 1", "Grace", "Alan; 300", "Edsger; old"])

function with_resource(f, name, log)
    push!(log, "open $name")
    try
        return f(name)
    catch
        push!(log, "abort $name")
        rethrow()
    finally
        push!(log, "close $name")
    end
end
log = String[]
outcome = @attempt with_resource("a", log) do a
    with_resource("b", log) do b
        @assert a == b "resources differ: $a, $b"
    end
end
println(outcome, "\n", join(log, "; "))
for f in (() -> [1][2], () -> Dict()[:k], () -> 1 ÷ 0, () -> sqrt(-1), () -> "a" + 1, () -> nothing.x, () -> (1::String), () -> "é"[2], () -> @assert(1 > 2), () -> first([]), () -> factorial(21), () -> [1, 2] .+ [1, 2, 3])
    print(nameof(typeof((@attempt f()).error)), " ")
end
println()
