# Test sets, which collect results and may nest.

export @testset, TestSetException

"The supertype of test sets. One has a constructor that takes a description, and methods of `record` and `finish`."
abstract type AbstractTestSet end

"The test set that `@testset` makes unless it is given another type. It counts passes, and keeps all other `results`."
mutable struct DefaultTestSet <: AbstractTestSet
    const description::String
    const results::Vector{Any}
    n_passed::Int
    const verbose::Bool
    const showtiming::Bool
    const failfast::Bool
    const time_start::Float64
    time_end::Float64
end

function DefaultTestSet(description::AbstractString; verbose::Bool = false, showtiming::Bool = true,
                        failfast::Bool = get_testset() isa DefaultTestSet && get_testset().failfast)
    start = time_or_zero()
    return DefaultTestSet(description, Any[], 0, verbose, showtiming && has_clock(), failfast, start, start)
end

# WebAssembly may have no clock.
time_or_zero() = has_clock() ? time() : 0.0

# Takes the results of tests that stand in no set.
struct FallbackTestSet <: AbstractTestSet end

# Adds the variables of a `@testset let` to each failure, and leaves the rest to the set around it.
struct ContextTestSet <: AbstractTestSet
    parent::AbstractTestSet
    context::Vector{String}
end

"What the outermost test set throws when tests have failed, with the counts `pass`, `fail`, `error` and `broken`."
struct TestSetException <: Exception
    pass::Int
    fail::Int
    error::Int
    broken::Int
end

function Base.show(io::IO, e::TestSetException)
    print(io, "Some tests did not pass: ", e.pass, " passed, ", e.fail, " failed, ", e.error, " errored, ", e.broken, " broken.")
end

"What a test throws when it fails outside any set."
struct FallbackTestSetException <: Exception
    msg::String
end

Base.showerror(io::IO, e::FallbackTestSetException) = print(io, e.msg)

# Ends the sets that stop at their first failure.
struct FailFastError <: Exception end

# The sets that are running, outermost first.
const OPEN_SETS = AbstractTestSet[]

# A set draws the same random numbers wherever it stands, and the code after it goes on as if it had drawn none.
const SAVED_GENERATORS = Tuple{Xoshiro,Xoshiro}[]

"`Test.get_testset()` is the innermost set that is running."
get_testset() = isempty(OPEN_SETS) ? FallbackTestSet() : OPEN_SETS[end]

"`Test.get_testset_depth()` is the number of sets that are running."
get_testset_depth() = length(OPEN_SETS)

submit(result::Result) = (record(get_testset(), result); result)

"`Test.record(set, result)` is called with each result in a set, and by `finish` with each finished set in it."
record(set::DefaultTestSet, ::Pass) = set.n_passed += 1
record(set::DefaultTestSet, item::Union{Broken,AbstractTestSet}) = push!(set.results, item)
function record(set::DefaultTestSet, result::Union{Fail,Error})
    println(set.description, ": ", result, '\n')
    push!(set.results, result)
    set.failfast && throw(FailFastError())
end

function record(::FallbackTestSet, result::Result)
    result isa Union{Fail,Error} || return
    println(result, '\n')
    throw(FallbackTestSetException("There was an error during testing"))
end

function record(set::ContextTestSet, item)
    item isa Union{Fail,Error} && append!(item.details, set.context)
    record(set.parent, item)
end

"`Test.finish(set)` is called when a set has run. The outermost prints its summary, and throws if a test has failed."
function finish(set::DefaultTestSet)
    set.time_end = time_or_zero()
    get_testset_depth() > 0 && return (record(get_testset(), set); set)
    print_test_results(set)
    counts = tally(set)
    return has_failures(counts) ? throw(TestSetException(counts...)) : set
end

"""
    @testset [SetType] [option = value]... ["description"] begin ... end
    @testset ... for x in xs ... end
    @testset ... f(args...)
    @testset let x = value ... end

Runs tests as a set, or as one set for each turn of a loop, and goes on after failures. The options are `verbose`,
`showtiming`, `failfast` and `rng`. A `let` makes no set of its own, but names its variables when a test fails.
"""
macro testset(args...)
    body = isempty(args) ? nothing : args[end]
    isexpr(body, :let) && return context_code(body)
    isexpr(body, (:block, :for, :call)) || error("`@testset` must end with `begin`, `for`, `let` or a call")
    description, Set, options = default_description(body), :(current_set_type()), Any[]
    for arg in args[1:end-1]
        if arg isa String || isexpr(arg, :string)
            description = arg
        elseif isexpr(arg, :(=))
            push!(options, Expr(:kw, esc(arg.args[1]), esc(arg.args[2])))
        else
            Set = esc(arg)
        end
    end
    opening = Expr(:call, :open_set, Expr(:parameters, options...), Set, esc(description))
    body.head === :for || return set_code(opening, body, :identity, __source__)
    each_turn = set_code(opening, body.args[2], :(set -> push!(sets, set)), __source__)
    return :(let sets = Any[]
        $(Expr(:for, esc(body.args[1]), Expr(:block, each_turn)))
        sets
    end)
end

bindings_of(header) = isexpr(header, :block) ? filter(arg -> !(arg isa LineNumberNode), header.args) : Any[header]

function default_description(body::Expr)
    body.head === :for || return body.head === :call ? string(body.args[1]) : "test set"
    parts = Any[]
    for binding in bindings_of(body.args[1])
        push!(parts, "$(isempty(parts) ? "" : ", ")$(binding.args[1]) = ", binding.args[1])
    end
    return Expr(:string, parts...)
end

# At top level, each statement sees the methods that those before it have made with `include` or `eval`.
function seeing_definitions(body::Expr)
    body.head === :block || return body
    statements = Any[]
    for statement in body.args
        push!(statements, statement)
        statement isa LineNumberNode || push!(statements, Expr(:defining, nothing))
    end
    return Expr(:block, statements...)
end

# The `finally` closes the set also when `break`, `continue` or `return` leaves its body.
function set_code(opening::Expr, body::Expr, deliver, source::LineNumberNode)
    return :(let finished = $opening
        try
            $(esc(seeing_definitions(body)))
        catch exception
            record_escape(exception, $(QuoteNode(source)))
        finally
            finished = $deliver(close_set())
        end
        finished
    end)
end

function context_code(code::Expr)
    names = [binding.args[1] for binding in bindings_of(code.args[1])]
    context = [:(detail("Context", string($(string(name)), " = ", repr($(esc(name)))))) for name in names]
    body = quote
        push!(OPEN_SETS, ContextTestSet(get_testset(), String[$(context...)]))
        try
            $(esc(code.args[2]))
        finally
            pop!(OPEN_SETS)
        end
    end
    return Expr(:let, esc(code.args[1]), body)
end

current_set_type() = get_testset() isa Union{FallbackTestSet,ContextTestSet} ? DefaultTestSet : typeof(get_testset())

function open_set(Set, description::AbstractString; rng::Union{Nothing,Xoshiro} = nothing, options...)
    Set isa Type{<:AbstractTestSet} || error("`@testset` needs a type of set or a string literal, not $(repr(Set))")
    push!(OPEN_SETS, Set(description; options...))
    push!(SAVED_GENERATORS, (copy(DEFAULT_GENERATOR), copy(SEEDED_GENERATOR)))
    copy!(DEFAULT_GENERATOR, rng === nothing ? SEEDED_GENERATOR : copy!(SEEDED_GENERATOR, rng))
    return nothing
end

function close_set()
    current, seeded = pop!(SAVED_GENERATORS)
    copy!(DEFAULT_GENERATOR, current)
    copy!(SEEDED_GENERATOR, seeded)
    return finish(pop!(OPEN_SETS))
end

function record_escape(exception, source::LineNumberNode)
    exception isa Union{InterruptException,FailFastError} && throw(exception)
    submit(Error(source, ["  Got exception outside of a @test", indented(message_of(exception))]))
end
