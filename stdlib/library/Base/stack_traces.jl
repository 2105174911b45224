# The exceptions that are being handled, and where they came from.

export current_exceptions, catch_backtrace, stacktrace, backtrace, LoadError

"One call of a program's own code that an exception has left."
struct StackFrame
    func::Symbol
    file::Symbol
    line::Int
end

show(io::IO, frame::StackFrame) = print(io, frame.func, " at ", basename(String(frame.file)), ':', frame.line)

function exception_at(depth::Int)
    exception, frames = handled_exception(depth)
    return (; exception, backtrace = StackFrame[StackFrame(facts...) for facts in frames])
end

"`current_exceptions()` lists the `exception` and the `backtrace` of each running `catch` block, outermost first."
function current_exceptions(; backtrace::Bool = true)
    # What a `catch` block has rethrown into a `try` of its own is listed once.
    is_repeated(depth) = depth < handling_depth() && last(handled_exception(depth + 1))
    caught = Any[exception_at(depth) for depth in 1:handling_depth() if !is_repeated(depth)]
    return backtrace ? caught : Any[(; entry.exception, backtrace = nothing) for entry in caught]
end

"`catch_backtrace()` lists the frames that the exception being handled has left, innermost first."
catch_backtrace() = handling_depth() == 0 ? StackFrame[] : exception_at(handling_depth()).backtrace

"`backtrace()` is not supported: only an exception records frames. See `catch_backtrace`."
backtrace() = error("Fourtrack records frames only for an exception; in a `catch` block, use `catch_backtrace()`")

"`stacktrace(catch_backtrace())` is a vector of frames, each with a `func`, a `file` and a `line`."
stacktrace(frames::Vector{StackFrame} = backtrace()) = frames

function show_backtrace(io::IO, frames::Vector{StackFrame})
    isempty(frames) || print(io, "\nStacktrace:")
    for (i, frame) in enumerate(frames)
        print(io, "\n [", i, "] ", frame)
    end
end

function showerror(io::IO, e, frames::Vector{StackFrame}; backtrace::Bool = true)
    showerror(io, e)
    backtrace && show_backtrace(io, frames)
    return nothing
end

"The exception `error` has left an included file or a macro's expansion, at this `file` and `line`."
struct LoadError <: Exception
    file::AbstractString
    line::Int
    error::Any
end

function showerror(io::IO, e::LoadError)
    e.error isa LoadError || print(io, "LoadError: ")
    showerror(io, e.error)
    print(io, "\nin expression starting at ", e.file, ':', e.line)
end
