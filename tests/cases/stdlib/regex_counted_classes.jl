# Everyday patterns with counted repeats compile.
# tiers: auto
attempt(f) = try repr(f()) catch e; string("throws ", nameof(typeof(e))) end
macro p(ex) :(println(attempt(() -> $(esc(ex))))) end
@p occursin(Regex(raw"^\w{1,255}$"), "abc")
@p occursin(Regex(raw"^[\w.]{1,64}@[\w.-]{1,255}$"), "a@b")
@p occursin(Regex(raw"^\p{L}{1,300}$"), "abc")
@p occursin(Regex(raw"^\d{1,5000}$"), "123")
@p occursin(reduce(*, [r"a" for _ in 1:70]), "a"^70)
