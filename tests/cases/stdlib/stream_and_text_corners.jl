# Options of buffers, malformed text, versions, the environment and Base64 streams.
using Base64, Printf, Unicode
macro shown(code)
    return :(println(try repr($(esc(code))) catch problem; nameof(typeof(problem)) end))
end
@shown (b = IOBuffer(; maxsize = 2); (write(b, 0x01), write(b, '€'), write(b, 0x01), take!(b)))
@shown (b = IOBuffer(UInt8[1, 2, 3]; write = true); (isreadable(b), write(b, 0x09), take!(b)))
@shown (b = IOBuffer(UInt8[1, 2, 3]; read = true, write = true); (write(b, 0x09), take!(b)))
@shown collect("\xc0\x80\xe0\x80\x80\xf0\x80\x80\x80\xf0\x9f\x98a\xff\x80")
@shown map(ncodeunits, collect("\xc0\x80\xe0\x80\x80\xf0\x80\x80\x80\xf0\x9f\x98a\xff"))
@shown [ctruncate("abcdefghij日本語日本語", n; prefer_left = false) for n in 0:9]
@shown (chop("a"; head = 2, tail = 2), first("añ", 0), last("añ", 0), last("", 1), first("", 1))
@shown @sprintf("%#s %#s %20p", "a", 'c', 1)
@shown [tryparse(VersionNumber, s) for s in ["1.", "V1", "1-a..b", "1-a_b", "1.2rc1+3", "1-+a", "∞", "1--", "1-a+"]]
@shown VersionNumber(1, 4, 0, ("rc", 2), ())
@shown VersionNumber(1, 0, 0, ("1",))
@shown Unicode.normalize("a\r\nb\ve\tf\x01"; stripcc = true, newline2lf = true)
@shown Unicode.normalize("ẞςİŉᾳꭰ"; casefold = true)
@shown relpath("")
@shown withenv(() -> (ENV["A_COUNT"], haskey(ENV, "A_COUNT"), get!(ENV, "A_COUNT", "b"), pop!(ENV, "A_COUNT")), "A_COUNT" => 1)
@shown (b = IOBuffer(); pipe = Base64EncodePipe(b); print(pipe, "hello", 12); close(pipe); String(take!(b)))
@shown read(Base64DecodePipe(IOBuffer("aGVs\nbG8=")), String)
@shown (stringmime("text/plain", "a"), stringmime("text/html", "<b>"), stringmime("image/png", UInt8[1, 2]))
for code in [Expr(:call, :-, 2 + im), Expr(:call, :(==), 2 + im, 1), :(+(a, b...)), :(==(a, b, c)), :(*(a)), :(+())]
    println(code)
end
