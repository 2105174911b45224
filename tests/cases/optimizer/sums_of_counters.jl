# A sum of linear terms is what its loop would give, also where it wraps around or the loop is too long to skip.
function sums(range, scale, shift)
    plain = scaled = shifted = zero(eltype(range))
    for i in range
        plain += i
        scaled += scale - i * scale
        shifted += i << shift
    end
    return plain, scaled, shifted
end

function last_square(range)
    total = square = 0
    for i in range
        total += 3i
        square = total * total
    end
    return total, square
end

function checked_sum(range, n)
    total = 0
    for i in 1:n
        total += range[i]
    end
    return total
end

for _ in 1:300
    sums(1:9, 2, 1), sums(UInt32(1):UInt32(9), UInt32(2), 1), last_square(1:9), checked_sum(5:20, 9)
end
for range in (1:0, 5:5, 1:2, -7:1000, 1:1<<20, 0:1<<20, typemax(Int)-900:typemax(Int), typemin(Int):typemin(Int)+77)
    println(sums(range, 0x0123456789abcdef % Int, 61), sums(range, -3, -2), sums(range, 1, 64), last_square(range))
end
println(sums(typemax(UInt32)-UInt32(70_000):typemax(UInt32), UInt32(9), 5))
println(sums(Int32(-70_000):Int32(500), Int32(-9), 30), sums(UInt(1):UInt(3000), UInt(7), 3))
println(checked_sum(5:5000, 4996))
try
    checked_sum(5:5000, 4997)
catch e
    println(typeof(e))
end
