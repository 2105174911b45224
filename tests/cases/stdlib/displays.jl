struct Shouting <: AbstractDisplay end
Base.display(::Shouting, text::String) = println(uppercase(text))

pushdisplay(Shouting())
display("taken by the newest")
display([1, 2])
redisplay("again")
println(popdisplay() isa Shouting)
display("plain")

display("text/html", html"<b>bold</b>")
println(repr("text/html", HTML(io -> print(io, "<hr>"))))
println(sprint(io -> display(TextDisplay(io), 1 => 2)) == "1 => 2\n")
println(displayable.(("text/html", "image/png")), istextmime.(("image/svg+xml", "application/pdf")))
try
    display("image/png", 1)
catch problem
    println(typeof(problem))
end

for height in 4:6, x in ([1, 2, 3], zeros(3, 2), Set([1]))
    println(sprint(show, "text/plain", x; context = (:limit => true, :displaysize => (height, 80))))
end
println(repr(trues()), " ", repr(Array{String,0}(undef)))

ring = Any[]
push!(ring, ring)
println(repr(repr(ring; context = :color => true)))
context = IOContext(IOBuffer(), :a => 1, :b => 2)
println(collect(keys(context)), " ", (:a => 1) in context)
