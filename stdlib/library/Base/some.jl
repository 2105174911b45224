# `Some`, which tells a value that is present from `nothing`. It compares and converts as what it holds does.

export Some, something

"`Some(x)` marks a value as present, even if it is `nothing`. `something` unwraps it."
struct Some{T}
    value::T
end

Some(::Type{T}) where {T} = Some{Type{T}}(T)

"""
`something(xs...)` is the first argument that is not `nothing`, with a `Some` unwrapped.

Example:

    something(nothing, 5)  # => 5
"""
something() = throw(ArgumentError("No value arguments present"))
something(x, others...) = x
something(x::Some, others...) = x.value
something(::Nothing, others...) = something(others...)

==(a::Some, b::Some) = a.value == b.value
isequal(a::Some, b::Some) = isequal(a.value, b.value)
hash(x::Some, h::UInt) = hash(x.value, h + 0x3c6ef372fe94f82b)

convert(::Type{Some{T}}, x::Some) where {T} = x isa Some{T} ? x : Some{T}(x.value)
promote_rule(::Type{Some{A}}, ::Type{Some{B}}) where {A,B} = B <: A ? Some{A} : Union{}

function show(io::IO, x::Some)
    print(io, "Some(")
    show(io, x.value)
    print(io, ')')
end

show_element(io::IO, x::Some, implied::Type) = show(io, implied === typeof(x) ? x.value : x)
