# Structs whose constructors take keywords.

export @kwdef

"""
    @kwdef struct Name
        field::T = default
    end

Defines a struct, and a constructor that takes each field as a keyword. A field without a default must be given.

Example:

    @kwdef struct Options; size::Int = 10; name::String end
    Options(name = "a").size  # => 10
"""
macro kwdef(definition)
    isexpr(definition, :struct) || error("@kwdef must be followed by a struct")
    keywords, names = Expr(:parameters), Symbol[]
    body = Expr(:block, (take_default!(keywords.args, names, member) for member in definition.args[3].args)...)
    header = isexpr(definition.args[2], :<:) ? definition.args[2].args[1] : definition.args[2]
    constructor(callee) = (Expr(:call, callee, keywords), Expr(:call, callee, names...))

    code = Expr(:block, Expr(:struct, definition.args[1], definition.args[2], body))
    isempty(names) && return esc(code)
    push!(code.args, Expr(:function, constructor(isexpr(header, :curly) ? header.args[1] : header)...))
    if isexpr(header, :curly)
        variables = header.args[2:end]
        signature, call = constructor(Expr(:curly, header.args[1], map(type_variable_name, variables)...))
        push!(code.args, Expr(:function, Expr(:where, signature, variables...), call))
    end
    push!(code.args, nothing)
    return esc(code)
end

type_variable_name(variable) = variable isa Symbol ? variable : variable.args[isexpr(variable, :comparison) ? 3 : 1]

function field_name(field)
    isexpr(field, :macrocall, 3) && field.args[1] === Symbol("@atomic") && return field_name(field.args[3])
    return field isa Symbol ? field : isexpr(field, :(::), 2) && field.args[1] isa Symbol ? field.args[1] : nothing
end

# Notes the keyword for a member of the struct that is a field, and gives the member without its default.
function take_default!(keywords::Array{Any,1}, names::Array{Symbol,1}, member)
    isexpr(member, :const) && return Expr(:const, take_default!(keywords, names, member.args[1]))
    field = isexpr(member, :(=)) ? member.args[1] : member
    name = field_name(field)
    name === nothing && return member
    push!(names, name)
    push!(keywords, field === member ? name : Expr(:kw, name, member.args[2]))
    return field
end
