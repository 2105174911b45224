# Rules match broadcasts, indexing, keywords and predicates. They are declined where they would repeat or reorder work.
using LinearAlgebra

function report(overlay, f, args...)
    expected, result = f(deepcopy(args)...), nothing
    remarks = explain(() -> result = @with overlay f(args...))
    println(f, ": ", result ≈ expected, " ", [r.text for r in remarks])
end

const RULES = Rewrite(
    @rule(sum(~a .* ~b) => dot(~a, ~b)),
    @rule(sum((~a) .^ 2) => sum(abs2, ~a)),
    @rule(reverse(~a)[1] => (~a)[lastindex(~a)]),
    @rule(first(sort(~a; rev = true)) => maximum(~a)),
    @rule(~x^~n::iseven => abs(~x)^(~n + 0)),
    @rule(((~a)')' => ~a),
)

nested(a) = sum(a .* (a .+ 1))
squared(a) = sum(a .^ 2)
backwards(a) = reverse(a)[1]
largest(a) = first(sort(a; rev = true)) + first(sort(a))
powers(a) = a[1]^4 + a[1]^3
twice(a) = sum((a')')
shared(a) = (t = a .* a; sum(t) + t[1])
looped(a) = (t = a .* a; total = 0.0; for _ in 1:3; total += sum(t); end; total)
clear!(a) = fill!(a, 0)
cleared(a) = (t = a .* a; length(a) > 1 && clear!(a); sum(t))
copying(a) = (t = a .* a; other = a .+ 1; sum(t) + other[1])

foreach(f -> report(RULES, f, [1.0, 3.0, 2.0]), (nested, squared, backwards, largest, powers, twice, shared, looped, cleared, copying))

shifted(a) = a .+ 1
across(a) = (t = shifted(a); u = exp.(t); sum(u .* 2))
changed(a) = (t = a .+ 1; a[1] = 9; sum(t .* 2))
chained(a) = (m = a * a'; square = m * m; sum(square * m * a))
foreach(f -> report(FuseArrays(), f, [1.0, 3.0, 2.0]), (across, changed, chained))
