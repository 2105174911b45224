# The two macros of the module `Debugger` that a program can use without loading it.

export @bp, @enter

"`@bp` is a breakpoint: the debugger stops there. Without a debugger it does nothing."
macro bp()
    HAS_WRITTEN_BREAKPOINTS[] = true
    return Expr(:call, written_breakpoint)
end

# The debugger looks for the calls of this.
@primitive written_breakpoint() = nothing

# From then on, the REPL runs its inputs under the debugger.
const HAS_WRITTEN_BREAKPOINTS = Ref(false)

has_written_breakpoints() = HAS_WRITTEN_BREAKPOINTS[]

"`@enter f(args...)` makes the call under the debugger, and stops at its first line. Type `help` there."
macro enter(call)
    f, keywords, positional = call_parts("@enter", as_call(call))
    return esc(Expr(:call, debugger_module().enter, keywords..., f, positional...))
end

# An `import` in this file would cost every program its start-up.
debugger_module() = eval(Module(), Expr(:toplevel, :(import Debugger), :Debugger))
