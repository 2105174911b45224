# The macros that each make one test.

import Base: isexpr

export @test, @test_broken, @test_skip, @test_throws, @inferred

# The code of a test gave a value. If that was `false`, `evaluated` may spell the code with its operands' values.
struct Returned
    value::Any
    evaluated::Union{Nothing,String}
end

struct Threw
    exception::Any
end

# A failed call of these is reported with its arguments' values, as a comparison is.
const EXPLAINED_CALLS = (:isequal, :isapprox, :occursin, :startswith, :endswith, :isempty, :contains)

"""
    @test code [keyword = value]... [broken = condition] [skip = condition]

Tests that the code gives `true`. Other keywords go to its call, as in `@test a ≈ b atol = 0.01`.
"""
macro test(code, options...)
    return test_code(code, options, __source__)
end

"`@test_broken code` is a test that is known to fail or throw. It is an error if it holds."
macro test_broken(code, options...)
    return test_code(code, (options..., :(broken = true)), __source__)
end

"`@test_skip code` is counted as broken, and never runs."
macro test_skip(code, options...)
    return test_code(code, (options..., :(skip = true)), __source__)
end

function test_code(code, options::Tuple, source::LineNumberNode)
    broken, skip = false, false
    for option in options
        isexpr(option, :(=)) || error("invalid test macro call: $option is no `keyword = value`")
        name, value = option.args
        if name === :broken
            broken = esc(value)
        elseif name === :skip
            skip = esc(value)
        else
            code = with_keyword(code, name, value)
        end
    end
    test = :(judge($(attempt(evaluation(code))), $(QuoteNode(code)), $(QuoteNode(source)), $broken))
    return skip === false ? test : :($skip ? submit(Broken(:skipped, $(QuoteNode(code)))) : $test)
end

function with_keyword(code, name, value)
    isexpr(code, :call) || error("invalid test macro call: $code is no call, so it takes no keyword")
    return Expr(:call, code.args..., Expr(:kw, name, value))
end

attempt(code) = Expr(:try, Expr(:block, code), :exception, Expr(:block, :(Threw(exception))))

is_negation(code) = isexpr(code, :call, 2) && code.args[1] === :!
function is_comparison(name)
    name isa Symbol || return false
    return Base.operator_precedence(name) == Base.operator_precedence(:<) && !startswith(String(name), '.')
end

function evaluation(code)
    is_negation(code) && is_explained(code.args[2]) && return explained_call(code.args[2], true)
    is_explained(code) && return explained_call(code, false)
    if isexpr(code, :comparison) && all(is_comparison, code.args[2:2:end])
        return :(evaluate_chain($(Tuple(code.args[2:2:end])), $(map(esc, code.args)...)))
    end
    return :(Returned($(esc(code)), nothing))
end

is_explained(code) = isexpr(code, :call) && (is_comparison(code.args[1]) || code.args[1] in EXPLAINED_CALLS)

function explained_call(call::Expr, negated::Bool)
    f, keywords, positional = Base.call_parts("@test", call)
    return esc(Expr(:call, evaluate_call, keywords..., QuoteNode(f), negated, f, positional...))
end

function evaluate_call(name::Symbol, negated::Bool, f, args...; keywords...)
    value = negated ? !f(args...; keywords...) : f(args...; keywords...)
    value === false || return Returned(value, nothing)
    operands, settings = map(repr, args), join(("$key = $(repr(setting))" for (key, setting) in keywords), ", ")
    text = if is_comparison(name)
        string(join(operands, " $name "), isempty(settings) ? "" : " ($settings)")
    else
        string(name, '(', join(operands, ", "), isempty(settings) ? "" : "; $settings", ')')
    end
    return Returned(false, negated ? "!($text)" : text)
end

# The terms are operands, with a comparison between each two.
function evaluate_chain(names::Tuple, terms...)
    for i in 2:2:length(terms)
        value = terms[i](terms[i-1], terms[i+1])
        value === true && continue
        return Returned(value, join((isodd(k) ? repr(terms[k]) : names[k÷2] for k in eachindex(terms)), ' '))
    end
    return Returned(true, nothing)
end

function judge(outcome::Returned, code, source::LineNumberNode, broken::Bool)
    outcome.value === true && !broken && return submit(Pass(:test, true))
    outcome.value === false && broken && return submit(Broken(:test, code))
    details = [detail("Expression", code)]
    outcome.evaluated === nothing || push!(details, detail("Evaluated", outcome.evaluated))
    outcome.value === false && return submit(Fail(source, details))
    heading = outcome.value === true ? "  Unexpected Pass" : "  Expression evaluated to non-Boolean"
    return submit(Error(source, [heading; details; detail("Value", repr(outcome.value))]))
end

function judge(outcome::Threw, code, source::LineNumberNode, broken::Bool)
    outcome.exception isa InterruptException && throw(outcome.exception)
    broken && return submit(Broken(:test, code))
    message = indented(message_of(outcome.exception))
    return submit(Error(source, ["  Test threw exception", detail("Expression", code), message]))
end

"""
    @test_throws expected code

Tests that the code throws. `expected` is a type, an exception with the same fields, or what the message must hold:
a string, a `Regex`, a list of those, or a function that accepts it.
"""
macro test_throws(expected, code)
    outcome = attempt(:(Returned($(esc(code)), nothing)))
    return :(judge_throw($outcome, $(esc(expected)), $(QuoteNode(code)), $(QuoteNode(__source__))))
end

const MessagePattern = Union{AbstractString,Regex,Function,Array,Tuple}

function judge_throw(outcome::Union{Returned,Threw}, expected, code, source::LineNumberNode)
    if outcome isa Threw && is_expected(outcome.exception, expected)
        return submit(Pass(expected isa MessagePattern ? :test_throws_message : :test_throws, outcome.exception))
    end
    details = [detail("Expression", code), detail("Expected", repr(expected))]
    outcome isa Returned && return submit(Fail(source, push!(details, "  No exception thrown")))
    push!(details, detail("Thrown", typeof(outcome.exception)), detail("Message", repr(message_of(outcome.exception))))
    return submit(Fail(source, details))
end

is_expected(exception, T::Type) = exception isa T
# Before Julia 1.12, a missing field was an `ErrorException`.
is_expected(::FieldError, ::Type{ErrorException}) = true
is_expected(exception, pattern::MessagePattern) = holds_message(message_of(exception), pattern)
is_expected(exception, expected::UndefVarError) = exception isa UndefVarError && exception.var === expected.var
function is_expected(exception, expected)
    typeof(exception) === typeof(expected) || return false
    nfields(expected) == 0 && return isequal(exception, expected)
    return all(1:nfields(expected)) do i
        !isdefined(expected, i) || isdefined(exception, i) && isequal(getfield(exception, i), getfield(expected, i))
    end
end

holds_message(message::String, pattern::Union{AbstractString,Regex}) = occursin(pattern, message)
holds_message(message::String, accepts::Function) = accepts(message)
holds_message(message::String, patterns::Union{Array,Tuple}) = all(pattern -> holds_message(message, pattern), patterns)

"`@inferred [Allowed] f(xs...)` gives the call's value, but throws unless inference knows its type, apart from `Allowed`."
macro inferred(allowed, call)
    isexpr(call, :ref) && (call = Expr(:call, getindex, call.args...))
    f, keywords, positional = Base.call_parts("@inferred", call)
    if f isa Symbol && startswith(String(f), '.')
        f, positional = broadcast, Any[Symbol(chopprefix(String(f), ".")), positional...]
    end
    return esc(Expr(:call, check_inferred, keywords..., allowed, f, positional...))
end

macro inferred(call)
    return esc(Expr(:macrocall, GlobalRef(Test, Symbol("@inferred")), __source__, Union{}, call))
end

function check_inferred(Allowed::Type, f, args...; keywords...)
    value = f(args...; keywords...)
    callee, operands = isempty(keywords) ? (f, args) : (Base.kwcall, (values(keywords), f, args...))
    Inferred = Base.return_type(callee, Tuple{map(Base.argument_type, operands)...})
    Actual = Base.argument_type(value)
    is_known = Actual <: Allowed || Base.without_member(Inferred, Allowed) <: Union{Actual,typeof(value)}
    return is_known ? value : error("return type $Actual does not match inferred return type $Inferred")
end
