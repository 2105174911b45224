# A user's `sizehint!(d::Mine, n)` with an untyped size isn't ambiguous with the library's.
# tiers: auto
struct Ledger <: AbstractDict{Int,Int} end
struct Club <: AbstractSet{Int} end
Base.sizehint!(::Ledger, n) = :ledger
Base.sizehint!(::Club, n) = :club
println(sizehint!(Ledger(), 3))
println(sizehint!(Club(), 3))
