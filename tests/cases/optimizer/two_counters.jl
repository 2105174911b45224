# A loop with two counters ends, or goes out of bounds, at the same turn whichever of them is taken to count it.
function copy_until!(to, from, k, i, last_read, last_write)
    while i <= last_read
        k += 1
        to[k] = from[i] + from[i-1]
        k >= last_write && break
        i += 1
    end
    return k, i
end

function mirror!(to, from, k, i, floor, ceiling)
    while k > floor
        i < ceiling || break
        to[k] = from[i] + 2from[i+1]
        k -= 1
        i += 1
    end
    return k, i
end

for f in (copy_until!, mirror!)
    digest, failures = 0, 0
    for k in (0, 3, 40, 41), i in (1, 2, 30), first in (-1, 0, 20, 50, 51), second in (0, 10, 40, 41, 50, 51)
        to = zeros(Int, 40)
        ends = try
            f(to, collect(1:50), k, i, first, second)
        catch err
            failures += 1
            (length(err.a), err.i[1])
        end
        digest = (31digest + sum(to .* (1:40)) + 7ends[1] + ends[2]) % 1_000_003
    end
    println(f, " ", digest, " ", failures)
end
