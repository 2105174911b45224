# A small Lisp, with a tokenizer made of one regular expression.
tokenize(s) = [String(m.match) for m in eachmatch(r"""[()']|"[^"]*"|[^\s()']+""", replace(s, r";.*$"m => ""))]
atom(t) = startswith(t, '"') ? t[2:prevind(t, end)] : something(tryparse(BigInt, t), tryparse(Float64, t), Symbol(t))

function readform!(tokens)
    isempty(tokens) && throw(EOFError())
    t = popfirst!(tokens)
    t == "'" && return Any[:quote, readform!(tokens)]
    t == "(" || return atom(t)
    list = []
    while first(tokens) != ")"
        push!(list, readform!(tokens))
    end
    popfirst!(tokens)
    list
end

const GLOBALS = Dict{Symbol,Any}(:+ => +, :- => -, :* => *, :/ => //, :< => <, :(=) => ==, :car => first,
    :cdr => x -> x[2:end], :cons => (x, xs) -> Any[x, xs...], Symbol("null?") => isempty, :concat => string)

evaluate(x::Symbol, env) = get(() -> error("unbound symbol: ", x), env, x)
evaluate(x, env) = x
function evaluate(x::Vector, env)
    head, args... = x
    head === :quote && return only(args)
    head === :if && return evaluate(args[evaluate(args[1], env) ? 2 : 3], env)
    head === :define && return (GLOBALS[args[1]] = evaluate(args[2], env); args[1])
    head === :lambda && return (values...) -> evaluate(args[2], merge(env, GLOBALS, Dict(zip(args[1], values))))
    evaluate(head, env)((evaluate(a, env) for a in args)...)
end
unparse(x) = x isa Vector ? "($(join(unparse.(x), ' ')))" : sprint(x isa String ? show : print, x)

tokens = tokenize("""
(define fact (lambda (n) (if (< n 2) 1 (* n (fact (- n 1)))))) ; recursion
(fact 25)
(/ (fact 5) 36)
(define map (lambda (f xs) (if (null? xs) '() (cons (f (car xs)) (map f (cdr xs))))))
(map (lambda (x) (* x x)) '(1 2.5 3))
(concat "né" 'e 1)
(oops 1)
""")
while !isempty(tokens)
    try
        println(unparse(evaluate(readform!(tokens), GLOBALS)))
    catch e
        println("error: ", sprint(showerror, e))
    end
end
