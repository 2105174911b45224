macro maker(name, value)
    quote
        macro $(esc(name))(x)
            :($(esc(x)) + $$value)
        end
    end
end
@maker plus3 3
println(@plus3 4)
