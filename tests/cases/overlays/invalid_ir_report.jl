# The report of bad IR names the overlay, the method and the statement.
struct Careless <: Overlay end
victim(x) = abs(x) + 1

allow_transform(::Careless, ::typeof(victim), types...) = true
transform(::Careless, ir) = delete!(ir, only(callsites(ir, abs)))

@with Careless() victim(-1)
