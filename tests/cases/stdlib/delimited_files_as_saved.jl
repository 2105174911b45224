# Unlike Julia, `readdlm` drops a byte-order mark and takes CR as a line end. Its errors name the line.
# tiers: auto
using DelimitedFiles

println(readdlm(IOBuffer("\ufeff\"a\",b\r1,2\r"), ','; header = true))
println(readdlm(IOBuffer("1→2"), '→'))
println(readdlm(IOBuffer("\xb0C\n1"); skipstart = 1))
for text in ["1,2\n\n3,\"4\n", "1,2\n\"3\"x,4", "1,2\n\n3,x", "1,2\n3", "1,2\n3,\xe9", "\n"]
    try
        readdlm(IOBuffer(text), ',', Int)
    catch error
        println(error.msg)
    end
end
