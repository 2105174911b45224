# Machine code makes short vectors itself. They are as long, as empty and as able to grow as any other.
struct Triple
    a::Int8
    b::Int8
    c::Int8
end

function filled(x, n)
    v = Vector{typeof(x)}(undef, n)
    fresh = isbits(x) ? 0 : count(i -> !isassigned(v, i), 1:n)
    fill!(v, x)
    push!(v, x)
    pushfirst!(v, x)
    return fresh + count(==(x), v)
end

for x in (0x01, Triple(1, 2, 3), 1.5, (1, 2.0, 3), "text", nothing)
    println(sum(filled(x, n) for n in [0:40; 250:260; 2028:2036]))
end
try
    filled(1, -1)
catch error
    println(typeof(error))
end
