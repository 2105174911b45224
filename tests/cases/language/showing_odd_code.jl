# Code that has no syntax is shown as the call that makes it, and names that aren't plain are spelled with `var`.
# tiers: auto
bare(text) = Base.remove_linenums!(Meta.parse(text))
for code in (
    Expr(:call, :f, Expr(:(=), :x, 1)), Expr(:vect, Expr(:kw, :x, 1)), Expr(:using, :A), Expr(:., :a, :b),
    Expr(:call, :(:), 1, 2, 3, 4), Expr(:call, :f, Symbol("@m")), Expr(:macrocall, Symbol("@#"), nothing, :a),
    Expr(:call, :+, Symbol("::"), :$), Expr(:call, GlobalRef(Base, :+), 1, 2), Expr(:line, 4, :file),
    Expr(:block, Expr(:quote, Expr(:$, :y))), Expr(:ref, :a, Expr(:block, :x)), Expr(:call, :-, Expr(:parameters, :x)),
    Expr(:macrocall, Expr(:., Base, QuoteNode(Symbol("@m"))), nothing, :a), Expr(:., :Base, QuoteNode(Symbol("@m"))),
    bare("(;)"), bare("using A: (..) as b, @m"), bare("f((a == b)...)"), bare("(.+).(a)"), bare("a'ᵀ"), bare("-{x}"),
    bare("r\"a\\\"b\"i"), bare("`ls -l`"), bare("f() do; 1 end"), bare("module M; x end"), bare("x::::T"),
    bare("A where {B} <: C"),
)
    println(code, "   ", repr(code))
end
println(Meta.parse("\"text\"\nf(x) = 1").args[1] === GlobalRef(Core, Symbol("@doc")))
println(Base.ispostfixoperator(Symbol("'ᵀ")), " ", Base.isbinaryoperator(:&&), " ", Base.operator_associativity(:!))
println(repr.(['\xc0\x80', '\xe2\x82']))
