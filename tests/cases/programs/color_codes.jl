# Converts colours and draws a small image.
using Printf
struct RGB
    r::UInt8
    g::UInt8
    b::UInt8
end
RGB(hex::AbstractString) = RGB(hex2bytes(lstrip(hex, '#'))...)
hex(c::RGB) = @sprintf("#%02X%02X%02X", c.r, c.g, c.b)
luminance(c) = round(UInt8, 0.2126c.r + 0.7152c.g + 0.0722c.b)
blend(a, b, t) = RGB((clamp(round(Int, (1 - t) * getfield(a, i) + t * getfield(b, i)), UInt8) for i in 1:3)...)
function hsv(c)
    r, g, b = (c.r, c.g, c.b) ./ 255
    lo, hi = extrema((r, g, b))
    h = hi == lo ? 0.0 : hi == r ? mod((g - b) / (hi - lo), 6) : hi == g ? (b - r) / (hi - lo) + 2 : (r - g) / (hi - lo) + 4
    round.((60h, iszero(hi) ? 0 : 1 - lo / hi, hi), digits=2)
end
orange, teal = RGB("#ff8800"), RGB(0, 128, 128)
println(orange, " ", hsv(orange), hsv(RGB(0, 0, 0)), " ", luminance(teal), " ", hex.(blend.(Ref(orange), Ref(teal), 0:0.5:1)))
println(orange.r + teal.g, " ", Int(orange.r) + teal.g, " ", orange.g - orange.r, " ", orange.r * 2, " ", orange.r / 2, " ", (orange.r + 0.5) ÷ 1)
image = [blend(orange, teal, hypot(x, y) / √8) for y in -2:2, x in -2:2]
io = IOBuffer()
println(io, "P3\n", join(reverse(size(image)), ' '), "\n", typemax(UInt8))
for row in eachrow(image)
    println(io, join(" .:-=+*#%@"[1+luminance(c)÷26] for c in row))
end
print(String(take!(io)))
print("\e[1;31m", "red", "\033[0m\a\b\n" |> escape_string, '\n')
