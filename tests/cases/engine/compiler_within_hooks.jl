# A generator that asks the compiler about ever more code ends in an error that a script can catch.
@generated function deeper(::Val{N}) where {N}
    Core.Compiler.return_type(deeper, Tuple{Val{N + 1}})
    return N
end
println(deeper(Val(1)))
