# The names of the macros that the compiler expands itself.

export @inline, @noinline, @inbounds, @boundscheck, @nospecialize, @specialize, @fastmath, @polly, @generated, @goto
export @label, @isdefined, @eval, @macroexpand, @macroexpand1, @doc, @__MODULE__, @__FILE__, @__DIR__, @__LINE__

"`@inline definition` asks that a method be copied into its callers."
function var"@inline" end

"`@noinline definition` keeps a method out of its callers."
function var"@noinline" end

"`@inbounds code` is the code. Indices are still checked, where the compiler can't prove them."
function var"@inbounds" end

"`@boundscheck code` is the code: the check always runs."
function var"@boundscheck" end

"`Base.@propagate_inbounds definition` is the definition."
function var"@propagate_inbounds" end

"`@nospecialize parameter` is the parameter. Methods are specialized all the same."
function var"@nospecialize" end

"`@specialize` does nothing."
function var"@specialize" end

"`Base.@nospecializeinfer definition` is the definition."
function var"@nospecializeinfer" end

"`Base.@pure definition` is the definition. Effects are inferred, never assumed."
function var"@pure" end

"`Base.@assume_effects settings... code` is the code. Effects are inferred, never assumed."
function var"@assume_effects" end

"`Base.@constprop setting definition` is the definition."
function var"@constprop" end

"`@fastmath code` is the code. The overlay `FastMath` relaxes arithmetic."
function var"@fastmath" end

"`@polly definition` is the definition."
function var"@polly" end

"`@generated definition` defines a method whose body returns its code, given the types of the arguments."
function var"@generated" end

"`@goto name` jumps to `@label name` in the same function."
function var"@goto" end

"`@label name` marks a place for `@goto`."
function var"@label" end

"""
`@isdefined name` says whether a variable has a value.

Example:

    let x = 1; (@isdefined(x), @isdefined(y)) end  # => (true, false)
"""
function var"@isdefined" end

"""
`@eval [m] code` evaluates code at the top level of a module, after interpolation.

Example:

    name = :answer; @eval \$name = 42
    answer  # => 42
"""
function var"@eval" end

"`@macroexpand code` is the code with its macros expanded."
function var"@macroexpand" end

"`@macroexpand1 code` expands only the outermost macros."
function var"@macroexpand1" end

"`@doc text definition` documents a definition, and `@doc name` gives the docstring as a string."
function var"@doc" end

"`Base.@__doc__ definition` marks the part of a macro's result that a docstring belongs to."
function var"@__doc__" end

"`Base.@locals` is a dictionary of the local variables that have values here."
function var"@locals" end

"`@__MODULE__` is the module that the code stands in."
function var"@__MODULE__" end

"`@__FILE__` is the absolute path of the file that the code stands in."
function var"@__FILE__" end

"`@__DIR__` is the folder of the file that the code stands in."
function var"@__DIR__" end

"`@__LINE__` is the number of the line that it stands on."
function var"@__LINE__" end
