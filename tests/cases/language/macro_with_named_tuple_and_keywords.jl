macro pack(x)
    quote
        value = $(esc(x))
        digits = 1
        (; value, rounded = round(value; digits), again = round(value, digits = digits))
    end
end
println(@pack 1.26)
