# The results of tests, and how they are shown.

"The supertype of `Pass`, `Fail`, `Error` and `Broken`."
abstract type Result end

"A test held. For `@test_throws`, `value` is the exception."
struct Pass <: Result
    test_type::Symbol
    value::Any
end

"A test didn't hold."
struct Fail <: Result
    source::LineNumberNode
    # The lines of the report.
    details::Vector{String}
end

"A test threw, gave no `Bool`, or held though it is marked as broken."
struct Error <: Result
    source::LineNumberNode
    details::Vector{String}
end

"A test was skipped, or failed as it is known to."
struct Broken <: Result
    test_type::Symbol
    orig_expr::Any
end

detail(label::String, text) = string(lpad(label, 12), ": ", text)
message_of(exception) = sprint(showerror, exception)
indented(text::AbstractString) = "  " * replace(text, "\n" => "\n  ")

function Base.show(io::IO, result::Pass)
    print(io, "Test Passed")
    result.test_type === :test_throws && print(io, '\n', detail("Thrown", typeof(result.value)))
    result.test_type === :test_throws_message && print(io, '\n', detail("Message", repr(message_of(result.value))))
end

function Base.show(io::IO, result::Union{Fail,Error})
    print(io, result isa Fail ? "Test Failed" : "Error During Test", " at ", result.source.file, ':', result.source.line)
    foreach(line -> print(io, '\n', line), result.details)
end

function Base.show(io::IO, result::Broken)
    print(io, "Test Broken\n  ", result.test_type === :skipped ? "Skipped: " : "Expression: ", result.orig_expr)
end
