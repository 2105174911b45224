# Bounds that are checked ahead of a loop still throw in the right turn, after the turns before it.
function attempt(f!, args...)
    out = zeros(Int, 6)
    outcome = try
        f!(out, args...)
        "done"
    catch err
        string(typeof(err), " ", err.i)
    end
    return outcome, out
end

shifted!(out, range, by) = for i in range; out[i+by] = 1; end
mirrored!(out, n) = for i in 1:n; out[7-2i] = i; end
downward!(out, first) = for i in first:-2:1; out[i] = i; end
broken_off!(out, n) = for i in 1:n; i > 3 && break; out[i] = i; end
conditional!(out, n) = for i in 1:n; i > 1 && (out[i-1] = i); end
shrinking!(out, n) = for i in 1:n; out[i] = i; pop!(out); end

function bounded!(out, i, n)
    while i <= n
        out[i] = 1
        i += 1
    end
end

for _ in 1:1500
    attempt(shifted!, 1:6, 0), attempt(mirrored!, 3), attempt(downward!, 6), attempt(broken_off!, 3)
    attempt(conditional!, 3), attempt(shrinking!, 2), attempt(bounded!, 1, 6)
end

for call in [
    (shifted!, 1:6, 0), (shifted!, 1:6, 1), (shifted!, 1:6, -1), (shifted!, 3:2, 100),
    (shifted!, typemax(Int)-2:typemax(Int), typemin(Int) + 4), (shifted!, 1:typemax(Int), 0),
    (mirrored!, 3), (mirrored!, 4), (downward!, 6), (downward!, 7), (broken_off!, 10^12), (conditional!, 7),
    (conditional!, 8), (shrinking!, 6), (bounded!, 2, 6), (bounded!, 2, 7), (bounded!, 7, 6), (bounded!, 0, 3),
]
    println(attempt(call...))
end
