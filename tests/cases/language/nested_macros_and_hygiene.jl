macro swap(a, b)
    quote
        tmp = $(esc(a))
        $(esc(a)) = $(esc(b))
        $(esc(b)) = tmp
    end
end
macro twice_swap(a, b)
    :(@swap($(esc(a)), $(esc(b))); @swap($(esc(a)), $(esc(b))))
end
function f()
    tmp, y = 1, 2
    @swap tmp y
    r = (tmp, y)
    @twice_swap tmp y
    r, (tmp, y)
end
println(f())
