# Marsaglia and Tsang's ziggurat method, for generators without a seed and those whose streams must be Julia's.
#
# Layers of equal area cover a density. A draw picks a layer and a place along it, and most places lie under the density
# for certain. The lowest layer comes first and includes the tail. The others follow from the top down.

struct Ziggurat
    # Where the tail starts.
    radius::Float64
    # A place below its layer's limit needs no further test.
    limits::Vector{UInt64}
    # What one step of a place is worth in each layer.
    steps::Vector{Float64}
    # The density at the outer edge of each layer. The first is that at zero.
    heights::Vector{Float64}
end

function Ziggurat(density, inverse_density, radius::F, tail_area::F, place_bits::Int) where {F<:AbstractFloat}
    edges, heights = fill(zero(radius), 256), fill(one(radius), 256)
    edges[256], heights[256] = radius, density(radius)
    area = radius * heights[256] + tail_area
    for i in 255:-1:2
        heights[i] = heights[i+1] + area / edges[i+1]
        edges[i] = inverse_density(heights[i])
    end
    inner_edges = circshift(edges, 1)
    edges[1] = area / heights[256]
    limits = map((inner, outer) -> trunc(UInt64, ldexp(inner / outer, place_bits)), inner_edges, edges)
    return Ziggurat(Float64(radius), limits, map(edge -> Float64(ldexp(edge, -place_bits)), edges), heights)
end

function normal_layers(::Type{F}) where {F<:AbstractFloat}
    radius = parse(F, "3.6541528853610087963519472518560466")
    tail_area = parse(F, "3.233957646633212631009193662601552e-4")
    return Ziggurat(x -> exp(-x * x / 2), height -> sqrt(-2log(height)), radius, tail_area, 51)
end

# Rounding errors grow from layer to layer, so Julia's streams need tables that are worked out with bits to spare.
# That takes a tenth of a second.
const ZIGGURAT_PRECISION = 100
const EXACT_NORMAL_ZIGGURAT = setprecision(() -> normal_layers(BigFloat), BigFloat, ZIGGURAT_PRECISION)
const NORMAL_ZIGGURAT = normal_layers(Float64)

normal_ziggurat(::AbstractRNG) = EXACT_NORMAL_ZIGGURAT
normal_ziggurat(::AnyXoshiro) = NORMAL_ZIGGURAT

const EXPONENTIAL_ZIGGURAT = setprecision(BigFloat, ZIGGURAT_PRECISION) do
    radius = BigFloat("7.6971174701310497140446280481140895")
    return Ziggurat(x -> exp(-x), height -> -log(height), radius, exp(-radius), 52)
end

function ziggurat_normal(rng::AbstractRNG)
    ziggurat = normal_ziggurat(rng)
    bits = low_bits(next_bits(rng), 52)
    place = Int64(bits >> 1)
    layer = place & 0xff
    x = ifelse(isodd(bits), -place, place) * ziggurat.steps[layer+1]
    return place < ziggurat.limits[layer+1] ? x : randn_unlikely(rng, layer, place, x)
end

function ziggurat_exponential(rng::AbstractRNG)
    place = Int64(low_bits(next_bits(rng), 52))
    layer = place & 0xff
    x = place * EXPONENTIAL_ZIGGURAT.steps[layer+1]
    return place < EXPONENTIAL_ZIGGURAT.limits[layer+1] ? x : randexp_unlikely(rng, layer, x)
end

# These two finish a draw that lies past its layer's limit. Packages add methods to them, so they have Julia's names,
# and types for the generator only.
@noinline function randn_unlikely(rng::AbstractRNG, layer, place, x)
    layer == 0 || return draw_height(rng, normal_ziggurat(rng), layer) < exp(-x * x / 2) ? x : randn(rng)
    radius = normal_ziggurat(rng).radius
    while true
        excess, height = -inv(radius) * log1p(-rand(rng)), -log1p(-rand(rng))
        2height > excess * excess && return isodd(place >> 8) ? -radius - excess : radius + excess
    end
end

function randexp_unlikely(rng::AbstractRNG, layer, x)
    layer == 0 && return EXPONENTIAL_ZIGGURAT.radius - log1p(-rand(rng))
    return draw_height(rng, EXPONENTIAL_ZIGGURAT, layer) < exp(-x) ? x : randexp(rng)
end

function draw_height(rng::AbstractRNG, ziggurat::Ziggurat, layer::Integer)
    upper, lower = ziggurat.heights[layer], ziggurat.heights[layer+1]
    return lower + (upper - lower) * rand(rng)
end
