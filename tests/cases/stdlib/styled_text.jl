# `printstyled` writes escape codes to a stream that has colours, and plain text to any other.
# tiers: auto
styled(xs...; style...) = repr(sprint(io -> printstyled(io, xs...; style...); context = :color => true))

for color in (:red, :light_black, 208, 300, :unknown, :bold, :default, :normal, :nothing)
    println(styled("a", 1; color), " ", styled("a"; color, bold = true))
end
println(styled("a\n\nb\n"; color = :green), styled(""; color = :red))
println(styled("a"; bold = true, italic = true, underline = true, blink = true, reverse = true, hidden = true))
printstyled("plain\n"; color = :red, bold = true)
println(get(stdout, :color, false), " ", stdout isa Base.TTY)
println(repr(Base.text_colors[:light_cyan]), repr(Base.text_colors[3]), repr(Base.disable_text_style[:bold]), length(Base.text_colors))

for input in ("x \n", "\n", "")
    println(repr(Base.prompt(IOBuffer(input), stdout, "Name"; default = "d")))
end
secret = Base.SecretBuffer("word")
println(secret, " ", Base.shred!(s -> read(s, String), secret), " ", isempty(secret))
