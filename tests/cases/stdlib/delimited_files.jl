# Delimited text is read into matrices, and written from rows.
# tiers: auto
using DelimitedFiles

function try_reading(text, args...; options...)
    try
        println(repr(readdlm(IOBuffer(text), args...; options...)))
    catch error
        println(typeof(error))
    end
end

try_reading("  1 \t 2  \n\n \n3 4 \n")
try_reading("\"a b\"  \"\" c")
try_reading("1,2\r\n\r\n3", ',')
try_reading("a,1,2.5,true,0x10, 7 ,\"8\",,", ',')
try_reading("title\nx;\"y \"\"z\"\"\"\n1;2\n", ';', Int; header = true, skipstart = 1)
try_reading("a,b\n", ','; header = true)
try_reading("\"a,\r\nb\",c\"d\r\n", ',', String)
try_reading("\"a,b\"", ','; quotes = false)
try_reading("1,2\n\n3,4\n", ','; skipblanks = false)
try_reading("#c\n1,#x\n\"a#\",b#c", ','; comments = true)
try_reading("%c\n1 2 %x"; comments = true, comment_char = '%')
try_reading("1,2;3,4", ',', ';')
try_reading("a\tb", '\t', Char)
try_reading("1,2\n3,4", ','; dims = (3, 3))
for text in ["", "\"a\"b", "\"a", "1.5", "1,2\n3"]
    try_reading(text, ',', Int)
end

writedlm(stdout, [1 2; 3 4])
writedlm(stdout, ["a,b" "c\"d" "e\nf" "g h" "" missing], ',')
writedlm(stdout, zip(1:2, ["a", "b"]), ", ")
writedlm(stdout, Any[1.5, [2, 3], "xy"])
writedlm(stdout, ["a,b"], ','; quotes = false)
