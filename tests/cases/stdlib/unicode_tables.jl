# Widths, case and folding.
# tiers: auto
attempt(f) = try repr(f()) catch e; string("throws ", nameof(typeof(e))) end
macro p(ex) :(println(attempt(() -> $(esc(ex))))) end
using Unicode
@p uppercasefirst("ქართული")
@p titlecase("e\u0301cole")
@p uppercase("ᾳᾀ")
@p isuppercase('ǅ')
@p textwidth("हिन्दी")
@p textwidth("\u00ad")
@p Unicode.normalize("ﬁ ı"; casefold = true)
@p Unicode.normalize("a\r\nb"; newline2lf = true)
@p length(graphemes("a\xffb"))
@p length("\xf0\x9f\x98")
@p count(code -> Unicode.isassigned(code), 0x0000:0xd7ff)
