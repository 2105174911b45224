struct Env
    vars::Dict{Symbol,Any}
    parent::Union{Env,Nothing}
end
Env(parent = nothing; vars...) = Env(Dict{Symbol,Any}(vars), parent)
owner(env::Env, name) = haskey(env.vars, name) ? env : owner(env.parent, name)
owner(::Nothing, name) = throw(UndefVarError(name))

struct Lambda
    params::Vector{Symbol}
    body
    env::Env
end
(f::Lambda)(args...) = evaluate(f.body, Env(Dict(zip(f.params, args)), f.env))

function read_form!(tokens)
    token = popfirst!(tokens)
    token == "'" && return Any[:quote, read_form!(tokens)]
    token == "(" || return something(tryparse(Int, token), tryparse(Float64, token), Symbol(token))
    list = []
    while first(tokens) != ")"
        push!(list, read_form!(tokens))
    end
    popfirst!(tokens)
    list
end
macro lisp_str(text)
    tokens = split(replace(text, "(" => " ( ", ")" => " ) ", "'" => " ' "))
    forms = []
    while !isempty(tokens)
        push!(forms, read_form!(tokens))
    end
    :(special(Val(:begin), GLOBALS, $forms...))
end

evaluate(x, env) = x
evaluate(name::Symbol, env) = owner(env, name).vars[name]
function evaluate(form::Vector, env)
    head, args... = form
    head isa Symbol && applicable(special, Val(head), env, args...) && return special(Val(head), env, args...)
    evaluate(head, env)((evaluate(a, env) for a in args)...)
end
special(::Val{:quote}, env, x) = x
special(::Val{:if}, env, test, yes, no = nothing) = evaluate(evaluate(test, env) != false ? yes : no, env)
special(::Val{:define}, env, name::Symbol, x) = env.vars[name] = evaluate(x, env)
special(::Val{:define}, env, (name, params...)::Vector, body) = env.vars[name] = Lambda(params, body, env)
special(::Val{:set!}, env, name, x) = owner(env, name).vars[name] = evaluate(x, env)
special(::Val{:lambda}, env, params, body) = Lambda(params, body, env)
special(::Val{:begin}, env, forms...) = last([evaluate(form, env) for form in forms])

const GLOBALS = Env(; car = first, cdr = l -> l[2:end], cons = (x, l) -> Any[x; l], list = (xs...) -> Any[xs...], map,
    var"null?" = isempty, (op => getfield(Base, op) for op in (:+, :-, :*, :/, :<, :>))..., :(=) => ==)
unparse(x) = x isa Vector ? "($(join(unparse.(x), ' ')))" : string(x)

println(lisp"(define (fact n) (if (< n 2) 1 (* n (fact (- n 1))))) (fact 15)")
println(unparse(lisp"""
    (define (counter n) (lambda () (begin (set! n (+ n 1)) n)))
    (define c (counter 10))
    (list (c) (c) (map (lambda (x) (/ x 2)) '(1 2 3)) (cons 'a (cdr '(b c))) (= 1 1.0))
    """))
try lisp"(oops 1)" catch e; println(e.var) end
