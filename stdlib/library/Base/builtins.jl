# The functions and types that the engine defines itself. Their docstrings stand at their exports.

"`nothing` is the value of what has no result, and stands for one that is absent."
export nothing

"`x === y` says whether no program can tell the two apart. Mutable objects must be the same one."
export ===

"""
`typeof(x)` is the concrete type of a value.

Example:

    typeof(1.5)  # => Float64
"""
export typeof

"""
`x isa T` says whether a value is of a type.

Example:

    1 isa Integer  # => true
"""
export isa

"`S <: T` says whether each value of the type `S` is of the type `T`."
export <:

"`typeassert(x, T)`, or `x::T`, is `x` if it is of that type, and throws a `TypeError` otherwise."
export typeassert

"""
`throw(exception)` leaves the running code for the nearest `catch`. Any value can be thrown.

Example:

    try throw(ArgumentError("empty")) catch e e.msg end  # => "empty"
"""
export throw

"""
`rethrow([exception])` throws the exception that is being handled, with its first backtrace.

Example:

    try (try error("lost") catch; rethrow() end) catch e e.msg end  # => "lost"
"""
export rethrow

"""
`ifelse(condition, x, y)` is `x` or `y`. Unlike with `?:`, both are evaluated.

Example:

    ifelse.([1, -2] .> 0, "up", "down")  # => ["up", "down"]
"""
export ifelse

"`tuple(xs...)` is the tuple of its arguments."
export tuple

"`objectid(x)` is a hash that is the same for values that are `===`."
export objectid

"""
`getfield(x, name_or_index)` reads a field, whatever `getproperty` does.

Example:

    getfield(1 => "one", :second)  # => "one"
"""
export getfield

"`setfield!(x, name_or_index, value)` assigns a field of a mutable struct, without converting the value."
export setfield!

"""
`isdefined(m, name)` says whether a global has a value, and `isdefined(x, field)` whether a field has.

Example:

    isdefined(Base, :sum)  # => true
"""
export isdefined

"`nfields(x)` is the number of the fields of a value."
export nfields

"""
`fieldnames(T)` is a tuple of the names of a type's fields.

Example:

    fieldnames(Complex)  # => (:re, :im)
"""
export fieldnames

"""
`supertype(T)` is the type that `T` is declared below.

Example:

    supertype(Int)  # => Signed
"""
export supertype

"`getglobal(m, name)` reads a global of a module."
export getglobal

"`setglobal!(m, name, value)` assigns a global of a module."
export setglobal!

"`invoke(f, Tuple{types...}, xs...)` calls the method for these types, even if a more specific one fits."
export invoke

"`invokelatest(f, xs...)` calls `f` with the methods that exist now, even those newer than the running code."
export invokelatest

"""
A fixed number of values, each of its own type, as in `(1, "a")`. `Tuple(items)` makes one from a collection.

Example:

    Tuple([1, 2, 3])  # => (1, 2, 3)
"""
export Tuple

"""
A name, as in `:total`. `Symbol(xs...)` makes one from the text of its arguments.

Example:

    Symbol("column", 2)  # => :column2
"""
export Symbol

"""
Immutable text in UTF-8, which is indexed by bytes. `String(v)` makes one from bytes or characters.

Example:

    String(['h', 'i'])  # => "hi"
"""
export String

"""
One Unicode character, as in `'a'`. `Char(n)` is the one with this code point.

Example:

    Char(97)  # => 'a'
"""
export Char
