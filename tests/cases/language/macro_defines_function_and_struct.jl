macro def(name)
    quote
        struct $(esc(name))
            value::Int
        end
        function $(esc(:describe))(x::$(esc(name)); prefix = ">")
            string(prefix, x.value)
        end
        Base.show(io::IO, x::$(esc(name))) = print(io, $(string(name)), "!", x.value)
    end
end
@def Foo
println(Foo(1), describe(Foo(2); prefix = "<"))
