# tiers: auto jit
# Once compiled, a loop over small immutable values allocates nothing.
function escape_time(x, y, limit)
    z = c = complex(x, y)
    for turn in 1:limit
        z = z^2 + c / (1 + abs2(z) * im)
        abs2(z) > 4 && return turn
    end
    return limit
end

function power(signal)
    total = zero(eltype(signal))
    for z in signal
        total += z * conj(z)
    end
    return real(total) > 0
end

function bounce(turns)
    ball = (height = 1.0, speed = 0.0, hits = 0)
    for _ in 1:turns
        (; height, speed) = ball
        ball = height < 0 ? (height = 0.0, speed = -speed, hits = ball.hits + 1) :
               merge(ball, (height = height + speed / 100, speed = speed - 0.1))
    end
    return ball.hits
end

function heavy(parts)
    count = 0
    for (; mass, pieces) in parts
        count += mass * pieces > 10
    end
    return count
end

function bytes(f, args...)
    foreach(_ -> f(args...), 1:3000)
    return @allocated f(args...)
end

println(bytes(escape_time, 0.1, 0.1, 200))
println(bytes(power, [complex(i, 0.5) for i in 1:200]))
println(bytes(bounce, 200))
println(bytes(heavy, [(mass = i / 2, pieces = i) for i in 1:200]))
